(line_comment|block_comment|shebang) @comment
(string_literal|raw_string_literal|char_literal) @string
(function_item|closure_expression) @function
(attribute_item) @attribute

; Definitions

$is-test = [
  (attribute_item (attribute . (_ (#match "^(\w+::)*(test|bench|rstest|test_case|\w+_test)$"))))
  (attribute_item|line_comment|block_comment (#after $is-test))]

$is-for-tests = [
  (attribute_item (attribute (#match "^cfg\((all\()?test\b")))
  (attribute_item|line_comment|block_comment (#after $is-for-tests))]

$type-name = [
  (type_identifier|primitive_type) @name
  (scoped_type_identifier name: (_) @name)
  (generic_type|reference_type|pointer_type type: $type-name)
  (dynamic_type trait: $type-name)
  (_) @name]

(function_item (#after $is-test) name: (_) @name) @def.function @test
(function_item name: (_) @name) @def.function
(function_signature_item name: (_) @name) @def.function @prototype
(struct_item name: (_) @name body: (ordered_field_declaration_list) ";" @body) @def.struct
(struct_item|union_item name: (_) @name) @def.struct
(enum_item name: (_) @name) @def.enum
(enum_variant name: (_) @name) @def.member
(field_declaration name: (_) @name) @def.field
(trait_item name: (_) @name) @def.interface
(impl_item type: $type-name) @def.impl
(type_item name: (_) @name) @def.type
(associated_type name: (_) @name) @def.type @prototype
(const_item name: (_) @name) @def.constant
(static_item name: (_) @name) @def.variable
(mod_item (#after $is-for-tests) name: (_) @name body: (_)) @def.module @test
(mod_item name: (_) @name) @def.module
(macro_definition name: (_) @name) @def.macro

; A capitalised name in a pattern is a constant or a variant.
$pattern = [
  (identifier (#match "^[^A-Z]")) @declaration
  (shorthand_field_identifier) @declaration
  (tuple_pattern|slice_pattern|ref_pattern|mut_pattern|reference_pattern|or_pattern|captured_pattern
    |tuple_struct_pattern|struct_pattern $pattern)
  (field_pattern pattern: $pattern)
  (field_pattern name: $pattern)]

(let_declaration|let_condition|parameter|for_expression pattern: $pattern)
(match_pattern . $pattern)
(closure_parameters $pattern)
(type_parameter|const_parameter name: (_) @declaration)

; Calls. A macro's arguments are only tokens, so a call among them is a guess.

$callee = [
  (identifier) @call
  (field_expression field: (_) @call)
  (scoped_identifier name: (_) @call)
  (generic_function function: $callee)]

$in-macro = (token_tree|token_repetition (#in [(macro_invocation|macro_rule) $in-macro]))

(call_expression function: $callee)
(macro_invocation macro: $callee)
(token_tree (identifier (#before [(token_tree "(") "!"]) (#not (_ (#after "fn"))) (#in $in-macro)) @call.maybe)
(token_tree (identifier (#after ["fn" "struct" "enum" "trait" "let"])) @declaration)

; Imports

$segment = (identifier|scoped_identifier|crate|self|super)
$use = [
  (scoped_use_list path: (_) @path list: (use_list [
    (self) @binding.last
    (use_as_clause path: (self) alias: (_) @alias) @binding.last
    $use]))
  (scoped_use_list list: $use)
  (use_list $use)
  (use_as_clause path: (_) @path @binding.last alias: (_) @alias)
  (use_wildcard $segment? @path) @binding.all
  $segment @path @binding.last]

(use_declaration (visibility_modifier)? @reexport argument: $use) @import.use
(extern_crate_declaration name: (_) @path @binding.last alias: (_)? @alias) @import.use

$path-attribute = [
  (attribute_item (attribute . (_ (#is "path")) value: (_) @path))
  (attribute_item (#after $path-attribute))]

[(mod_item (#no body: (_)) (#after $path-attribute) name: (_) @binding.module) @import.mod-path
 (mod_item (#no body: (_)) name: (_) @path) @import.mod]
