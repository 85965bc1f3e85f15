; C, and what C++ shares with it.

(compound_statement (#not (_ (#in (function_definition|lambda_expression))))) @scope
(for_statement|if_statement|while_statement|switch_statement) @scope

; Declarators wrap a name in its type, from the inside out. Pointers and arrays are left out of types.

$simple-name = (identifier|field_identifier|type_identifier|primitive_type|operator_name|destructor_name)
$name = [
  $simple-name @name
  (qualified_identifier scope: (_) @owner name: $simple-name @name)
  (qualified_identifier scope: (_)? @owner name: $name)
  (template_function|template_method|template_type name: $name)]

$function = [
  (function_declarator declarator: [$name (parenthesized_declarator . $name)] (trailing_return_type (_) @type)?)
  (pointer_declarator|function_declarator declarator: $function)
  (reference_declarator|parenthesized_declarator|attributed_declarator $function)]

$declared = [
  $name
  (pointer_declarator|array_declarator declarator: $declared)
  (reference_declarator|parenthesized_declarator|attributed_declarator|variadic_declarator $declared)]

$pointer-to-function = [
  (function_declarator declarator: (parenthesized_declarator $declared))
  (pointer_declarator|init_declarator declarator: $pointer-to-function)]

$local = (_ (#in (compound_statement|for_statement|init_statement|condition_clause|case_statement)))
$class-body = [(field_declaration_list) (template_declaration|preproc_ifdef|preproc_if|preproc_else (#in $class-body))]
$in-class = (_ (#in $class-body))

; Types

(struct_specifier|union_specifier|class_specifier name: $name body: (_)) @def.class
(enum_specifier name: $name body: (_)) @def.class
(struct_specifier|union_specifier|class_specifier|enum_specifier (#no name: (_)) body: (_)) @def.class
(enum_specifier (#no ["class" "struct"])) @is.spills
(field_declaration (#no declarator: (_)) type: (struct_specifier|union_specifier (#no name: (_))) @is.spills)
(enumerator name: (_) @name) @def.variant
(type_definition type: (_) @type declarator: $declared @def.alias)
(type_definition type: (_) @type declarator: $pointer-to-function @def.alias)

; Functions

(function_definition type: (_)? @type declarator: $function) @def.function
(declaration|field_declaration (#not $local) (#not (_ (#in (friend_declaration)))) type: (_)? @type
  declarator: $function @def.function @is.prototype)
(function_definition|declaration (#not $in-class) (storage_class_specifier (#is "static")) declarator: $function-or-variable)
(parameter_declaration|optional_parameter_declaration (#in $parameters) (#not (_ (#is "void"))) type: (_) @type
  declarator: [$declared $pointer-to-function]?) @def.param
(parameter_list (#in $parameters-owner) ["..." (variadic_parameter)] @def.param @is.variadic)
(return_statement (_) @return)

$parameters-owner = (function_declarator|abstract_function_declarator (#no declarator: (parenthesized_declarator (pointer_declarator))))
$parameters = (parameter_list (#in $parameters-owner))
$function-or-variable = [
  (identifier) @is.private
  (pointer_declarator|function_declarator|array_declarator|init_declarator declarator: $function-or-variable)
  (reference_declarator $function-or-variable)]

; Variables

(declaration|field_declaration declarator: $pointer-to-function @def.variable)
(declaration|field_declaration type: (_) @type declarator: [
  (init_declarator declarator: $declared value: (_) @value)
  $declared] @def.variable)
(declaration (#in (compound_statement|for_statement)) type: (_) @type declarator: (function_declarator declarator: (identifier) @name) @def.variable)
(declaration (storage_class_specifier (#is "extern")) declarator: (_) @is.prototype)
(declaration (#in (compound_statement|for_statement|case_statement)) declarator: (_) @is.ordered)
(preproc_def|preproc_function_def name: (_) @name) @def.macro @is.hoisted
(preproc_params (identifier) @only.labels)

; Expressions

(call_expression function: (_) @x arguments: (_) @args) @op.call
(field_expression argument: (_) @x._arrow_ operator: "->" field: $member) @op.member
(field_expression argument: (_) @x field: $member) @op.member
(pointer_expression operator: "*" argument: (_) @x) @op.step._arrow_
(subscript_expression argument: (_) @x) @op.index
(cast_expression|compound_literal_expression type: (_) @type value: (_) @x) @op.cast
(assignment_expression left: (_) @arg right: (_) @x) @op.assign
(initializer_list) @args @op.new
(initializer_pair designator: (field_designator (_) @name) value: (_) @x) @op.key
(conditional_expression consequence: (_) @arg alternative: (_) @arg) @op.either
(binary_expression operator: ["+" "-"] left: (_) @x) @op.same
(binary_expression operator: ["==" "!=" "<" ">" "<=" ">=" "&&" "||"]) @op.builtin._number_
(struct_specifier|union_specifier|class_specifier|enum_specifier (#no body: (_)) name: (_) @x) @op.same
(type_descriptor type: (_) @x) @op.same
(pointer_expression|update_expression argument: (_) @x) @op.same
(parenthesized_expression) @op.same
(primitive_type (#is "char")) @op.builtin._text_
(string_literal|concatenated_string|raw_string_literal) @op.builtin._text_
(primitive_type (#is "void")) @op.none
(primitive_type|sized_type_specifier|number_literal|char_literal|true|false|sizeof_expression) @op.builtin._number_
(null) @op.nothing
(statement_identifier) @op.name @only.labels
(type_identifier|namespace_identifier) @op.name @only.types
(identifier) @op.name

$member = [(field_identifier|destructor_name) @name (template_method|qualified_identifier name: $member) (dependent_name $member)]
