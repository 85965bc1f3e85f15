(comment) @comment
(interpreted_string_literal|raw_string_literal|rune_literal) @string
(function_declaration|method_declaration|func_literal) @function
(package_clause (package_identifier) @package @declaration)

; Definitions

(type_declaration|const_declaration|var_declaration (#no "(") (#no (var_spec_list))) @wrapper

$type-name = [
  (type_identifier) @container
  (pointer_type|parenthesized_type $type-name)
  (generic_type type: $type-name)]

$embedded = [
  (type_identifier) @name
  (qualified_type name: (_) @name)
  (generic_type type: $embedded)]

(function_declaration
  name: (_ (#match "^(Test|Benchmark|Fuzz)($|[^a-z])") (#not (_ (#is "TestMain")))) @name @test
  parameters: (_ (#match "\*(\w+\.)?[TBF],?\s*\)$"))) @def.function
(function_declaration
  name: (_ (#match "^Example($|[^a-z])")) @name @test
  parameters: (_ (#is "()")) (#no result: (_))) @def.function
(function_declaration name: (_) @name) @def.function
(method_declaration
  receiver: (_ (parameter_declaration type: $type-name))
  name: (_ (#match "^Test[^a-z]")) @name @test
  parameters: (_ (#is "()")) (#no result: (_))) @def.method
(method_declaration receiver: (_ (parameter_declaration type: $type-name))? name: (_) @name) @def.method
(method_elem name: (_) @name) @def.method @prototype

(type_spec name: (_) @name type: (struct_type (field_declaration_list) @body)) @def.struct
(type_spec name: (_) @name type: (interface_type "{" @body)) @def.interface
(type_spec|type_alias name: (_) @name) @def.type
(const_spec name: (identifier) @name) @def.constant
(var_spec name: (identifier) @name) @def.variable

$named-struct = (field_declaration_list (#in (struct_type (#in [(type_spec) (field_declaration (#in $named-struct))]))))
(field_declaration (#in $named-struct) name: (field_identifier) @name) @def.field
(field_declaration (#in $named-struct) (#no name: (_)) type: $embedded) @def.field

(field_declaration name: (field_identifier) @declaration)
(parameter_declaration|variadic_parameter_declaration|type_parameter_declaration name: (identifier) @declaration)
(short_var_declaration left: (_ (identifier) @declaration))
(range_clause|receive_statement ":=" left: (_ (identifier) @declaration))
(type_switch_statement alias: (_ (identifier) @declaration))
(labeled_statement label: (_) @declaration)

; Calls. With one argument, and a result that is used, f(x) may be a conversion.

$predeclared-type = (_ (#is "any" "bool" "byte" "complex64" "complex128" "error" "float32" "float64"
  "int" "int8" "int16" "int32" "int64" "rune" "string" "uint" "uint8" "uint16" "uint32" "uint64" "uintptr"))

$one-argument = (argument_list (#no (variadic_argument)) (#no (_ (#after ["," (comment)]))) . (_))

$callee = [
  (identifier) @call
  (selector_expression field: (_) @call)
  (index_expression operand: $callee)
  (parenthesized_expression $callee)]

$callee-or-type = [
  $predeclared-type
  (identifier (#is "cap" "imag" "len" "make" "new" "real" "append" "min" "max")) @call
  (identifier|type_identifier) @call.unless-type
  (selector_expression operand: (identifier) @qualifier field: (_) @call.unless-type)
  (selector_expression field: (_) @call)
  (qualified_type package: (_) @qualifier name: (_) @call.unless-type)
  (index_expression operand: $callee-or-type)
  (generic_type type: $callee-or-type)
  (parenthesized_expression $callee-or-type)]

[(call_expression (#in (expression_statement|go_statement|defer_statement)) function: $callee)
 (call_expression arguments: $one-argument function: $callee-or-type)
 (call_expression function: $callee)]
(type_conversion_expression type: (generic_type type: $callee-or-type))

; Imports

(import_declaration) @import
(import_spec name: [(dot) @binding.all (package_identifier) @binding.module]? path: (_) @path) @import.package
