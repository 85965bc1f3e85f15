(compound_statement) @branch

; Classes

(class_declaration|trait_declaration|enum_declaration name: (_) @name) @def.class
(interface_declaration name: (_) @name) @def.class @is.interface
(anonymous_class) @def.class
(base_clause|class_interface_clause|use_declaration (name|qualified_name) @super)
(enum_case name: (_) @name) @def.variant
(const_element . (name) @name (_ (#after "="))? @value) @def.variable
(property_declaration type: (_)? @type (property_element name: (_ (name) @name) default_value: (_)? @value) @def.variable)
(property_promotion_parameter visibility: (_) @def.variable @is.implicit type: (_)? @type name: (_ (name) @name))
(assignment_expression left: (member_access_expression object: (_ (#is "$this")) name: (name) @name) right: (_) @value)
  @def.variable @is.implicit

; Functions

(function_definition|method_declaration name: (_) @name return_type: (_)? @type) @def.function
(method_declaration (#no body: (_))) @is.abstract
(method_declaration (static_modifier)) @is.static
(method_declaration name: (_ (#is "__construct")) @alias._constructor_)
(method_declaration name: (_ (#is "__invoke")) @alias._call_)
(anonymous_function|arrow_function return_type: (_)? @type) @def.function @is.lambda
(arrow_function body: (_) @return)
(return_statement (_) @return)
(simple_parameter|property_promotion_parameter type: (_)? @type name: (_ (name) @name) default_value: (_)? @value) @def.param
(simple_parameter|property_promotion_parameter default_value: (_)) @is.optional
(variadic_parameter name: (_ (name) @name)) @def.param @is.variadic
(method_declaration|function_definition|simple_parameter|property_element) @is.documented
(expression_statement (assignment_expression) @is.documented)

; Variables

(assignment_expression left: (variable_name (name) @name) right: (_) @value) @def.variable
(foreach_statement . (_) @value._element_ [(variable_name (#after "as") (name) @name) (pair (variable_name (#after "=>") (name) @name))]) @def.variable
(catch_clause type: (_) @type name: (_ (name) @name)) @def.variable

$holds = [
  (binary_expression left: [(variable_name (name) @name) (member_access_expression) @name] operator: "instanceof" right: (_) @type)
  (binary_expression operator: "&&" $holds)
  (parenthesized_expression $holds)]
$fails = [(unary_op_expression argument: $holds) (parenthesized_expression $fails)]

(if_statement|else_if_clause condition: $holds body: (_) @region) @def.narrowing
(binary_expression operator: "&&" left: $holds right: (_) @region) @def.narrowing
(if_statement condition: $fails body: (_ [(return_statement|continue_statement) (expression_statement (throw_expression))])) @after @def.narrowing

; Expressions

(member_call_expression|nullsafe_member_call_expression object: (_) @x name: (name) @name @only.functions arguments: (_) @args) @op.call
(scoped_call_expression scope: (_) @x name: (name) @name @only.functions arguments: (_) @args) @op.call
(function_call_expression function: [(name) @only.functions (qualified_name (name) @only.functions)])
(function_call_expression function: (_) @x arguments: (_) @args) @op.call
(member_access_expression|nullsafe_member_access_expression object: (_) @x name: (name) @name @only.no-functions) @op.member
(scoped_property_access_expression scope: (_) @x name: (variable_name (name) @name @only.no-functions)) @op.member
(class_constant_access_expression . (_) @x (name (#after "::")) @name @only.no-functions) @op.member
(object_creation_expression . (_) @x (arguments)? @args) @op.new
(argument name: (_) @name @only.labels (_ (#after ":")) @x) @op.key
(subscript_expression . (_) @x) @op.index
(assignment_expression right: (_) @x) @op.same
(binary_expression operator: "??" left: (_) @arg right: (_) @arg) @op.either
(conditional_expression body: (_)? @arg alternative: (_) @arg) @op.either
(union_type|type_list) @args @op.either
(intersection_type) @args @op.both
(array_creation_expression) @args @op.builtin._array_
(variable_name (#is "$this")) @op.self
(variable_name (name) @only.no-functions)
(relative_scope (#is "parent")) @op.super
(relative_scope|name|primitive_type (#is "self" "static")) @op.self-type
(primitive_type (#is "null" "void" "never" "false")) @op.nothing
(null) @op.nothing
(argument|parenthesized_expression|named_type|optional_type|variable_name|clone_expression|array_element_initializer) @op.same
(named_type|base_clause|class_interface_clause|object_creation_expression|use_declaration|attribute [(name) @only.types (qualified_name (name) @only.types)])
(scoped_call_expression|scoped_property_access_expression|class_constant_access_expression . [(name) @only.types (qualified_name (name) @only.types)])
(namespace_name (name) @only.labels)
(qualified_name prefix: (namespace_name)? @x (name) @name) @op.qualified
(namespace_name) @op.name @only.labels
(name) @op.name
