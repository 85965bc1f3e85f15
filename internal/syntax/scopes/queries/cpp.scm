; What C++ adds to c.scm.

(for_range_loop|catch_clause) @scope

$class = (class_specifier|struct_specifier|union_specifier name: $name body: (_))
$constructor = (function_declarator declarator: [
  (identifier) @name
  (qualified_identifier scope: (_) @owner name: (identifier) @name)
  (qualified_identifier name: (qualified_identifier scope: (_) @owner name: (identifier) @name))])

; A test's body is a method of its fixture.
(function_definition (#no type: (_)) declarator: (function_declarator
  declarator: (identifier (#is "TEST_F" "TEST_P" "TYPED_TEST" "TYPED_TEST_P")) @name @named._test_
  parameters: (_ . (parameter_declaration type: (_) @owner)))) @def.function
(field_declaration (#no declarator: (_)) type: (class_specifier|struct_specifier (#no body: (_)) name: (type_identifier) @name)
  @def.class @is.prototype)

; A template is declared by the node that holds its parameters.
(template_declaration $class) @def.class
(template_declaration (alias_declaration name: (_) @name type: (_) @type)) @def.alias
(template_declaration (function_definition|declaration (#no type: (_)) declarator: $constructor @named._constructor_)) @def.function
(template_declaration (function_definition type: (_)? @type declarator: $function)) @def.function
(template_declaration (declaration type: (_)? @type declarator: $function)) @def.function @is.prototype
(type_parameter_declaration|variadic_type_parameter_declaration (type_identifier) @name) @def.type-param
(optional_type_parameter_declaration name: (_) @name default_type: (_) @type) @def.type-param
(base_class_clause (_ (#not (access_specifier))) @super)

(namespace_definition name: (namespace_identifier) @name) @def.module
(namespace_definition name: (nested_namespace_specifier . (_) @owner (namespace_identifier (#after "::")) @name)) @def.module
(namespace_definition (#no name: (_))) @def.module @is.spills
(namespace_definition "inline") @is.spills
(alias_declaration name: (_) @name type: (_) @type) @def.alias
(namespace_alias_definition name: (_) @name (_ (#after "=")) @value) @def.alias @is.unpacked
(using_declaration "namespace" (_) @value) @def.alias @named._using_
(using_declaration (qualified_identifier name: $last) @value) @def.alias @is.unpacked

$last = [(identifier) @name (qualified_identifier name: $last)]

(function_definition (#no type: (_)) (#not (_ (#match "^[A-Z_]+\s*\("))) declarator: $constructor @named._constructor_) @def.function
(declaration (#no type: (_)) (#in (field_declaration_list)) declarator: $constructor @named._constructor_) @def.function @is.prototype
(function_declarator declarator: (operator_name (#match "\(\s*\)$")) @alias._call_)
(function_declarator declarator: (operator_name (#match "\[\s*\]$")) @alias._index_)
(function_declarator declarator: (operator_name (#match "->$")) @alias._arrow_)
(field_declaration default_value: (number_literal) declarator: $function @is.abstract)
(function_definition (pure_virtual_clause)) @is.abstract
(lambda_expression declarator: (_ (trailing_return_type (_) @type))?) @def.function @is.lambda
(lambda_capture_initializer left: (_) @name right: (_) @value) @def.variable
(optional_parameter_declaration) @is.optional
(variadic_parameter_declaration declarator: $declared) @def.param @is.variadic
(catch_clause parameters: (_ (parameter_declaration type: (_) @type declarator: $declared) @def.variable))

$bindings = [(structured_binding_declarator) @pattern (reference_declarator $bindings)]

(for_range_loop type: (_) @type declarator: [$bindings $declared] right: (_) @value._element_) @def.variable @is.ordered
(init_declarator declarator: $bindings value: (_) @value) @def.variable @is.ordered
(declaration type: (_) @type declarator: $declared value: (_) @value) @def.variable
(structured_binding_declarator) @pat.tuple
(identifier) @pat.name

(call_expression function: (template_function
  name: (_ (#is "static_cast" "dynamic_cast" "const_cast" "reinterpret_cast")) arguments: (_ . (_) @type))) @op.cast
(new_expression type: (_) @x arguments: (_)? @args) @op.new
(field_initializer (field_identifier) @op.name)
(template_type|template_function name: (_) @x arguments: (_) @args) @op.index

; The grammar nests a::b::c to the right, so each name takes the one before it for its operand.
$scope = [(namespace_identifier|type_identifier) @x (template_type) @x]
(qualified_identifier scope: $scope name: [
  (identifier|type_identifier|operator_name|destructor_name) @name @op.member
  (template_type|template_function name: (_) @name @op.member)
  (qualified_identifier scope: [(namespace_identifier) @name @op.member (template_type name: (_) @name @op.member)])])
(qualified_identifier name: (_) @x) @op.same
(dependent_type) @op.same
(decltype (_) @x) @op.type-of
(placeholder_type_specifier) @op.none
(this) @op.self
