(block|if_statement|for_statement|expression_switch_statement|type_switch_statement
  |expression_case|type_case|default_case|communication_case) @scope

; Types and their members

(type_spec name: (_) @name type: (interface_type)) @def.class @is.interface @is.structural
(type_spec name: (_) @name) @def.class @is.embeds
(type_spec type: (_ (#not (struct_type|interface_type))) @super) @is.defined
(type_alias name: (_) @name type: (_) @type) @def.alias
(struct_type (#not (_ (#in (type_spec))))) @def.class @is.embeds
(interface_type (#not (_ (#in (type_spec))))) @def.class @is.interface @is.structural
(interface_type (type_elem) @super)
(type_parameter_declaration name: (identifier) @name) @def.type-param

(type_parameter_declaration type: (_) @super)

$embedded = [(type_identifier) @name (qualified_type name: (_) @name) (generic_type type: $embedded)]

(field_declaration name: (field_identifier) @name type: (_) @type) @def.variable
(field_declaration (#no name: (_)) type: $embedded @type @super) @def.variable

; Functions

(function_declaration name: (_) @name result: (_)? @type) @def.function
(method_declaration receiver: (_ (parameter_declaration type: (_) @owner)) name: (_) @name result: (_)? @type) @def.function
(method_elem name: (_) @name result: (_)? @type) @def.function @is.abstract
(func_literal|function_type result: (_)? @type) @def.function

$receiver-type = [(generic_type type_arguments: (_ (type_elem (type_identifier) @name @def.type-param))) (pointer_type $receiver-type)]
$parameter = [
  (parameter_declaration name: (identifier)? @name type: (_) @type) @def.param
  (variadic_parameter_declaration name: (identifier)? @name) @type @def.param @is.variadic]

(method_declaration receiver: (_ (parameter_declaration type: $receiver-type)))
(method_declaration receiver: (_ (parameter_declaration name: (_) @name type: (_) @type) @def.variable))
(function_declaration|method_declaration|method_elem|func_literal|function_type parameters: (_ $parameter))
(function_declaration|method_declaration|func_literal
  result: (parameter_list (parameter_declaration name: (identifier) @name type: (_) @type) @def.variable @is.ordered))
(method_elem name: (_ (#match "^[a-z_]")) @is.private)
(return_statement (expression_list) @return)

; Variables

(var_spec|const_spec name: (identifier) @name type: (_) @type value: (_)? @value) @def.variable
(var_spec|const_spec (#no ",") name: (identifier) @name value: (_)? @value) @def.variable
(var_spec|const_spec "," (#no type: (_)) value: (_)? @value) @pattern @def.variable
(var_spec|const_spec (#not (_ (#in [(_ (#in (source_file))) (var_spec_list (#in (_ (#in (source_file)))))])))) @is.ordered
(short_var_declaration left: (_) @pattern right: (_) @value) @def.variable @is.ordered
(receive_statement ":=" left: (_ . (identifier) @name) right: (_) @value) @def.variable @is.ordered
(range_clause ":=" left: (_ . (identifier) @name) right: (_) @value._key_) @def.variable @is.ordered
(range_clause ":=" left: (_ (identifier (#after ",")) @name) right: (_) @value._element_) @def.variable @is.ordered
(type_switch_statement alias: (_ (identifier) @name) value: (_) @value) @def.variable @is.ordered
(type_switch_statement alias: (_ (identifier) @name) (type_case (#no ",") type: (_) @type) @region @def.narrowing)

(var_spec|const_spec name: (identifier) @arg) @pat.tuple
(expression_list ",") @pat.tuple
(expression_list) @pat.same
(identifier) @pat.name

; Expressions

(call_expression function: (identifier (#is "new" "make")) arguments: (_ . (_) @type)) @op.cast
(call_expression function: (identifier (#is "append")) arguments: (_ . (_) @x)) @op.same
(call_expression function: (_) @x type_arguments: (_)? @type-args arguments: (_) @args) @op.call
(selector_expression operand: (_) @x field: (_) @name) @op.member
(qualified_type package: (_) @x name: (_) @name) @op.member
(composite_literal type: (_) @x body: (_) @args) @op.new
(literal_value (#in (literal_element))) @args @op.new
(keyed_element key: (_ (identifier) @name) value: (_) @x) @op.key
(keyed_element value: (_) @x) @op.same

; The grammar takes f[T](x) for a conversion.
$generic = (generic_type type: [(type_identifier) @only.functions-first (qualified_type name: (_) @only.functions-first)])
(type_conversion_expression type: $generic @x operand: (_) @arg) @op.call
(type_instantiation_expression type: [(type_identifier) @only.functions-first (qualified_type name: (_) @only.functions-first)])
(type_assertion_expression|type_conversion_expression type: (_) @type) @op.cast
(index_expression operand: (_) @x index: (_) @arg) @op.index
(generic_type type: (_) @x type_arguments: (_) @args) @op.index
(type_instantiation_expression type: (_) @x (_ (#after ["[" ","])) @arg) @op.index
(unary_expression operator: "<-" operand: (_) @x) @op.step._element_
(binary_expression operator: ["+" "-" "*" "/" "|" "&" "<<"] left: (_) @arg right: (_) @arg) @op.either

; A second name on the left takes the "ok" of an index, an assertion or a receive.
(expression_list ",") @args @op.tuple
(expression_list (#in (short_var_declaration left: (_ ","))) (index_expression|type_assertion_expression|unary_expression) @arg) @op.tuple
(parameter_list (#no ",") (parameter_declaration (#no ",") type: (_) @x)) @op.same
(parameter_list (parameter_declaration name: (identifier)? type: (_) @arg)) @op.tuple
(type_elem|type_constraint "|") @args @op.either
(expression_list|parenthesized_expression|parenthesized_type|pointer_type|negated_type|literal_element|type_elem
  |type_constraint|unary_expression|slice_expression) @op.same
(variadic_argument (_) @x) @op.spread
(slice_type|array_type|implicit_length_array_type element: (_) @arg) @op.builtin._slice_
(variadic_parameter_declaration type: (_) @arg) @op.builtin._slice_
(map_type key: (_) @arg value: (_) @arg) @op.builtin._map_
(channel_type value: (_) @arg) @op.builtin._channel_
(interpreted_string_literal|raw_string_literal|int_literal|nil) @op.nothing
(identifier) @op.name
(package_clause (_) @only.labels)
(type_identifier|package_identifier) @op.name @only.types
(label_name) @op.name @only.labels
