; C, and what C++ shares with it.

(comment) @comment
(string_literal|char_literal) @string
(preproc_arg) @tokens
(function_definition) @function
(linkage_specification (#no (declaration_list))) @wrapper

; Declarators wrap a name in its type, from the inside out.

$simple-name = (identifier|field_identifier|type_identifier|primitive_type|operator_name|destructor_name)
$name = [
  $simple-name @name
  (qualified_identifier scope: (_)? @container name: $name)
  (template_function|template_method|template_type name: $name)
  (operator_cast) @name]

$function = [
  (function_declarator declarator: [$name (parenthesized_declarator $name) $function])
  (pointer_declarator declarator: $function)
  (reference_declarator|parenthesized_declarator|attributed_declarator $function)
  (operator_cast) @name
  (qualified_identifier scope: (_) @container name: (operator_cast) @name)]

$declared = [
  $name
  (pointer_declarator|array_declarator|function_declarator|init_declarator declarator: $declared)
  (reference_declarator|parenthesized_declarator|attributed_declarator|structured_binding_declarator|variadic_declarator $declared)]

; Definitions

$friend = (_ (#in (friend_declaration)))

; A test macro reads as a constructor in C++, or as cprep rewrote it: TEST name().
$test-macro = (_ (#match "^([A-Z_]+_)?(TEST(_[A-Z_]+)?|SCENARIO)$"))
$test-name = [
  (parameter_list . (parameter_declaration type: (_) @container) (parameter_declaration (#after ",") type: (_) @name))
  (parameter_list . (parameter_declaration type: (_) @name))]

[(function_definition type: $test-macro declarator: (function_declarator declarator: (_ (#match '^"')) @name @string)) @def.test
 (function_definition type: $test-macro declarator: $function) @def.function @test
 (function_definition (#no type: (_)) declarator: (function_declarator declarator: $test-macro parameters: $test-name)) @def.function @test
 (function_definition declarator: $function) @def.function]
(declaration|field_declaration (#not $friend) declarator: $function) @def.function @prototype

$struct = (struct_specifier|union_specifier name: $name body: (_) @body)
$enum = (enum_specifier name: $name body: (_) @body)

(type_definition|declaration|field_declaration type: $struct) @def.struct
(type_definition|declaration|field_declaration type: $enum) @def.enum
$struct @def.struct
$enum @def.enum
(type_definition type: (struct_specifier|union_specifier (#no name: (_)) body: (_) @body) declarator: $name) @def.struct
(type_definition type: (enum_specifier (#no name: (_)) body: (_) @body) declarator: $name) @def.enum
(type_definition type: (_ body: (_) @body)? declarator: $declared) @def.type
(enumerator name: (_) @name) @def.member
(field_declaration declarator: $declared) @def.field
(preproc_def|preproc_function_def name: (_) @name) @def.macro

(declaration (storage_class_specifier (#is "extern")) declarator: $declared) @def.variable @prototype
(declaration (type_qualifier (#is "constexpr")) declarator: $declared) @def.constant
(declaration (type_qualifier (#is "const")) declarator: (init_declarator declarator: [$name (array_declarator declarator: $name)])) @def.constant
(declaration (#not $friend) (#no type: (_ (#is "import"))) declarator: $declared) @def.variable

$local = [
  (identifier) @declaration
  (pointer_declarator|array_declarator|function_declarator declarator: $local)
  (reference_declarator|parenthesized_declarator|structured_binding_declarator|variadic_declarator $local)]

(parameter_declaration|optional_parameter_declaration|variadic_parameter_declaration|for_range_loop declarator: $local)
(preproc_params (identifier) @declaration)
(labeled_statement label: (_) @declaration)

; Calls

$callee = [
  (identifier (#is "static_cast" "dynamic_cast" "const_cast" "reinterpret_cast"))
  (identifier|field_identifier|type_identifier|destructor_name|operator_name) @call
  (field_expression field: $callee)
  (qualified_identifier|template_function|template_method|template_type name: $callee)
  (dependent_name $callee)
  (parenthesized_expression (pointer_expression argument: $callee))]

(call_expression function: $callee)
(macro_type_specifier name: (_) @call)

; Includes

(preproc_include path: (string_literal) @path) @import.include
(preproc_include path: (system_lib_string) @path) @import.system-include
