(block|for_statement|enhanced_for_statement|catch_clause|try_with_resources_statement|switch_block|switch_rule) @scope

; Types and their members

(class_declaration|record_declaration|enum_declaration name: (_) @name) @def.class
(interface_declaration|annotation_type_declaration name: (_) @name) @def.class @is.interface
(object_creation_expression type: (_) @type (class_body) @def.class)
(enum_constant name: (_) @name) @def.variant
(superclass|type_bound (_) @super)
(super_interfaces|extends_interfaces (type_list (_) @super))
(enum_declaration "enum" @super @op.builtin.Enum)
(type_parameter (type_identifier) @name) @def.type-param

(field_declaration|local_variable_declaration type: (_) @arg declarator: (_ dimensions: (_) @op.builtin._array_))
(formal_parameter type: (_) @arg dimensions: (_) @op.builtin._array_)
(variable_declarator name: (_) @name dimensions: (_) @type) @def.variable
(formal_parameter name: (_) @name dimensions: (_) @type) @def.param
(field_declaration|constant_declaration type: (_) @type declarator: (_ name: (_) @name value: (_)? @value) @def.variable)
(record_declaration parameters: (_ (formal_parameter type: (_) @type name: (_) @name @is.getter) @def.variable))

; Methods

(method_declaration|annotation_type_element_declaration type: (_) @type name: (_) @name) @def.function
(method_declaration (#no body: (_))) @is.abstract
(method_declaration|field_declaration (modifiers "static")) @is.static
(method_declaration (modifiers "private")) @is.private
(constructor_declaration|compact_constructor_declaration name: (_) @name @named._constructor_) @def.function
(lambda_expression) @def.function @is.lambda
(lambda_expression parameters: (identifier) @name @def.param)
(lambda_expression body: (_ (#not (block))) @return)
(inferred_parameters (identifier) @name @def.param)
(formal_parameter type: (_) @type name: (_) @name) @def.param
(spread_parameter (variable_declarator name: (_) @name)) @type @def.param @is.variadic
(return_statement (_) @return)

; Variables

(local_variable_declaration type: (_) @type declarator: (_ name: (_) @name value: (_)? @value) @def.variable @is.ordered)
(enhanced_for_statement type: (_) @type name: (_) @name value: (_) @value._element_) @def.variable @is.ordered
(resource type: (_) @type name: (_) @name value: (_) @value) @def.variable @is.ordered
(catch_formal_parameter (catch_type) @type name: (_) @name) @def.variable
(instanceof_expression right: (_) @type name: (_) @name) @def.variable @is.ordered
(type_pattern|record_pattern_component . (_) @type (identifier) @name) @def.variable @is.ordered

; Expressions

(method_invocation object: (_)? @x type_arguments: (_)? @type-args name: (_) @name @only.functions arguments: (_) @args) @op.call
(explicit_constructor_invocation constructor: (_) @name @only.functions arguments: (_) @args) @op.call
(field_access object: (_) @x field: (this)) @op.new
(field_access object: (_) @x field: (_) @name @only.no-functions) @op.member
(method_reference . (_) @x (identifier (#after ["::" (type_arguments)])) @name @only.functions) @op.member
(scoped_type_identifier . (_) @x (type_identifier (#after [(annotation|marker_annotation) "."])) @name) @op.member
(scoped_identifier scope: (_) @x name: (_) @name) @op.member
(object_creation_expression type: (_) @x arguments: (_) @args) @op.new
(element_value_pair key: (_) @name @only.functions value: (_) @x) @op.key
(annotation name: (_) @x arguments: (_) @args) @op.new
(cast_expression type: (_) @type value: (_) @x) @op.cast
(assignment_expression left: (_) @arg right: (_) @x) @op.assign
(array_access array: (_) @x) @op.index
(generic_type . (_) @x (type_arguments) @args) @op.index
(ternary_expression consequence: (_) @arg alternative: (_) @arg) @op.either
(switch_expression body: (_ (switch_rule (expression_statement (_) @arg)))) @op.either
(catch_type) @args @op.either
(binary_expression operator: ["==" "!=" "<" ">" "<=" ">=" "&&" "||"]) @op.builtin.boolean
(binary_expression left: (_) @arg right: (_) @arg) @op.wider
(annotated_type (_ (#not (annotation|marker_annotation))) @x) @op.same
(wildcard (_ (#not (annotation|marker_annotation|super))) @x) @op.same
(parenthesized_expression|unary_expression|update_expression) @op.same
(array_type dimensions: (_ (#match "\].*\[")) @arg) @op.builtin._array_
(array_type element: (_) @arg dimensions: (_ (#match "\].*\[")) @op.builtin._array_)
(array_type element: (_) @arg) @op.builtin._array_
(spread_parameter (_ (#before "...")) @arg) @op.builtin._array_
(array_creation_expression type: (_) @type) @op.builtin._array_
(class_literal) @type-args @op.builtin.Class
(string_literal) @op.builtin.String
(character_literal) @op.builtin.char
(true|false|instanceof_expression) @op.builtin.boolean
(decimal_integer_literal|hex_integer_literal|octal_integer_literal|binary_integer_literal (#match "[lL]$")) @op.builtin.long
(decimal_integer_literal|hex_integer_literal|octal_integer_literal|binary_integer_literal) @op.builtin.int
(decimal_floating_point_literal (#match "[fF]$")) @op.builtin.float
(decimal_floating_point_literal) @op.builtin.double
(null_literal|void_type) @op.nothing
(this) @op.self
(super) @op.super
(type_identifier (#is "var")) @op.none
(type_identifier (#is "_self_")) @op.self-type
(type_identifier|integral_type|floating_point_type|boolean_type) @op.name @only.types
(labeled_statement|break_statement|continue_statement (identifier) @only.labels)
(switch_label (identifier) @name @op.key)
(identifier (#not (_ (#in (method_invocation|method_reference|element_value_pair))))) @only.no-functions
(method_invocation object: (identifier) @only.no-functions)
(identifier) @op.name
