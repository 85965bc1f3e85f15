; JavaScript, and what TypeScript shares with it.

(comment|html_comment|hash_bang_line) @comment
(string|template_string|regex) @string
(template_substitution) @code
(jsx_text|html_character_reference) @jsx-text
(function_declaration|generator_function_declaration|function_expression|generator_function
  |arrow_function|method_definition|class_static_block) @function
(decorator) @attribute
(export_statement|lexical_declaration|variable_declaration) @wrapper

$key = (property_identifier|private_property_identifier|string|number|computed_property_name)
$literal = [(string) (template_string (#no (template_substitution)))]
$require = (call_expression function: (identifier (#is "require")) arguments: (_ . $literal @path))
$import = (call_expression function: (import) arguments: (_ . $literal @path))
$module-exports = (member_expression object: (identifier (#is "module")) property: (_ (#is "exports")))
$exports = [(identifier (#is "exports")) $module-exports]
$object = [(object) (as_expression|satisfies_expression|parenthesized_expression . $object)]

$function = [
  (arrow_function|function_expression|generator_function body: (_) @body)
  (parenthesized_expression|as_expression|satisfies_expression . $function)
  (call_expression function: (_ (#match "^(React\.)?(memo|forwardRef|useCallback)$")) arguments: (_ . $function))]

; The end of a = b = function () {}.
$assigned = [$function (assignment_expression right: $assigned)]

$pattern = [
  (identifier|shorthand_property_identifier_pattern) @declaration
  (object_pattern|array_pattern|rest_pattern $pattern)
  (pair_pattern value: $pattern)
  (assignment_pattern|object_assignment_pattern left: $pattern)]

$names = [
  (identifier|shorthand_property_identifier_pattern) @name
  (object_pattern|array_pattern|rest_pattern $names)
  (pair_pattern value: $names)
  (assignment_pattern|object_assignment_pattern left: $names)]

; Tests

$runner = [
  (identifier (#is "describe" "it" "test" "suite" "context" "specify" "xit" "fit" "xdescribe" "fdescribe" "xtest" "bench"))
  (member_expression object: (identifier (#is "t" "tap" "Deno" "QUnit")) property: (_ (#is "test")))
  (member_expression object: $runner
    property: (_ (#is "only" "skip" "each" "for" "describe" "concurrent" "serial" "parallel" "failing" "todo" "skipIf" "runIf")))
  (call_expression function: $runner)]

(call_expression function: $runner
  arguments: (arguments . (string|template_string|identifier|member_expression) @name $function)) @def.test

; Definitions

(function_declaration|generator_function_declaration name: (_) @name) @def.function
(class_declaration name: (_) @name) @def.class

; An object's methods are symbols when the object has a name, or is what a module exports.
$named-object = (_ (#in [
  (variable_declarator|assignment_expression|export_statement|field_definition|public_field_definition)
  (as_expression|satisfies_expression (#in (variable_declarator|export_statement)))
  (pair (#in $named-object))]))

(method_definition name: $key @name) @def.method
(pair (#in $named-object) key: $key @name value: $function) @def.method
(field_definition property: (_) @name value: $function) @def.method
(field_definition property: (_) @name) @def.field

$imported = [$require (member_expression object: $require) (await_expression $import)]

(variable_declarator name: (identifier) @name value: $assigned) @def.function
(variable_declarator name: (identifier) @name value: (class body: (_) @body)) @def.class
(variable_declarator (#in (lexical_declaration kind: "const" (#in $top))) (#no value: $imported) name: $names) @def.constant
(variable_declarator (#in (_ (#in $top))) (#no value: $imported) name: $names) @def.variable

$top = [(program|export_statement|ambient_declaration|ERROR) (statement_block (#in (internal_module|module|ambient_declaration)))]

(assignment_expression left: (member_expression object: $exports property: (_) @name) right: $assigned) @def.function
(assignment_expression left: (member_expression object: $exports property: (_) @name) right: (class body: (_) @body)) @def.class
(assignment_expression (#in (expression_statement (#in (program))))
  left: (member_expression object: $exports property: (_) @name)
  (#no right: [(identifier|unary_expression|assignment_expression) $imported])) @def.variable
(assignment_expression
  left: (member_expression object: (member_expression object: (_) @container property: (_ (#is "prototype"))) property: (_) @name)
  right: $assigned) @def.method
(assignment_expression left: $module-exports right: (function_expression|generator_function name: (_) @name body: (_) @body)) @def.function
(assignment_expression left: $module-exports right: (class name: (_) @name body: (_) @body)) @def.class
(assignment_expression left: (member_expression object: (identifier (#is "module")) property: (_ (#is "exports")) @name)
  right: (arrow_function|function_expression (#no name: (_)) body: (_) @body)) @def.function
(assignment_expression (#not (_ left: $module-exports))
  left: (member_expression object: (identifier) @container property: (_) @name)
  right: $assigned) @def.method
(export_statement "default" @name value: $function) @def.function
(export_statement "default" @name value: (class body: (_) @body)) @def.class
(export_statement "default" @name value: $object @body) @def.constant
(function_expression|generator_function name: (_) @name (#in (arguments|return_statement|parenthesized_expression))) @def.function

(function_expression|generator_function|class name: (_) @declaration)
(variable_declarator name: $pattern)
(formal_parameters $pattern)
(arrow_function|catch_clause parameter: $pattern)
(for_in_statement kind: ["const" "let" "var"] left: $pattern)

; Calls

$callee = [
  (identifier|super) @call
  (member_expression property: (_) @call)
  (non_null_expression|parenthesized_expression|await_expression . $callee)]

(call_expression function: $callee)
(new_expression constructor: $callee)
(decorator $callee)
(jsx_opening_element|jsx_self_closing_element name: [(identifier (#match "^[A-Z]")) @call (member_expression property: (_) @call)])

; Imports

$import-binding = [
  (identifier) @binding.default
  (namespace_import (identifier) @binding.module)
  (named_imports (import_specifier name: [(_) "default"] @binding alias: (_)? @alias))]

(import_statement source: (_) @path (import_clause $import-binding)?) @import.esm
(export_statement source: (_) @path [
  (export_clause (export_specifier name: [(_) "default"] @binding alias: [(_) "default"]? @alias))
  (namespace_export [(_) "default"] @binding.module)
  "*" @binding.all]?) @import.esm @reexport

$required-binding = [
  (identifier) @binding.module
  (object_pattern [
    (shorthand_property_identifier_pattern) @binding
    (object_assignment_pattern left: (_) @binding)
    (pair_pattern key: (_) @binding value: [(identifier) @alias (assignment_pattern left: (_) @alias)]?)])]

(variable_declarator value: $require name: $required-binding) @import.require
(variable_declarator value: (member_expression object: $require property: (_) @binding) name: (identifier) @alias) @import.require
(variable_declarator value: (await_expression $import) name: $required-binding) @import.dynamic
(assignment_expression left: $module-exports right: $require @binding.all) @import.require @reexport
(assignment_expression left: (member_expression object: $exports property: (_) @binding.module) right: $require) @import.require @reexport
(assignment_expression left: (member_expression object: $exports property: (_) @alias)
  right: (member_expression object: $require property: (_) @binding)) @import.require @reexport

$exported-object = (object (#in (assignment_expression left: $module-exports)))
(spread_element (#in $exported-object) $require @binding.all) @import.require @reexport
(pair (#in $exported-object) key: (_) @binding.module value: $require) @import.require @reexport
(pair (#in $exported-object) key: (_) @alias value: (member_expression object: $require property: (_) @binding)) @import.require @reexport
$require @import.require
$import @import.dynamic

; Exports

$exported-names = [
  (identifier|shorthand_property_identifier_pattern) @export.name @export.local
  (object_pattern|array_pattern|rest_pattern $exported-names)
  (pair_pattern value: $exported-names)
  (assignment_pattern|object_assignment_pattern left: $exported-names)]

$exported-declaration = [
  (lexical_declaration|variable_declaration (variable_declarator name: $exported-names))
  (ambient_declaration $exported-declaration)
  (_ name: (_) @export.name @export.local)]

$exported-value = [
  (identifier) @export.local
  (function_expression|generator_function|class name: (_) @export.local)
  (assignment_expression right: $exported-value)
  (_)]

(export_statement ["export" "default"] @export)
(export_statement (#no source: (_)) (export_clause)) @export
(export_statement "default" @export.default declaration: (_ name: (_) @export.local))
(export_statement "default" @export.default @export.local value: [$function (class) $object])
(export_statement "default" @export.default value: $exported-value)
(export_statement (#in (program|ERROR)) (#no "default") declaration: $exported-declaration)
(export_statement (#no source: (_)) (export_clause (export_specifier [
  (_ (#after "as")) "default"] @export.name name: (_) @export.local)))
(export_statement (#no source: (_)) (export_clause (export_specifier (#no "as") name: (_) @export.name @export.local)))

(assignment_expression left: $exports @export)
(assignment_expression left: (member_expression object: $exports) @export)
(assignment_expression left: (member_expression object: $exports property: (_) @export.name) right: (identifier) @export.local)
(assignment_expression left: (member_expression object: $exports property: (_) @export.name @export.local)
  (#no right: [(unary_expression) $imported]))
(assignment_expression left: $module-exports right: (object [
  (shorthand_property_identifier) @export.name @export.local
  (method_definition name: (_) @export.name @export.local)
  (pair key: (_) @export.name value: (identifier) @export.local)
  (pair key: (_) @export.name @export.local value: $function)
  (pair key: (_) @export.name (#no value: $imported))]))
(assignment_expression left: (member_expression object: (identifier (#is "module")) property: (_ (#is "exports")) @export.local) @export.default
  right: (arrow_function|function_expression (#no name: (_))))
(assignment_expression left: $module-exports @export.default (#no right: [(object) $require]) right: $exported-value)
