(line_comment|block_comment) @comment
(string_literal|character_literal) @string
(string_interpolation) @code
(method_declaration|constructor_declaration|compact_constructor_declaration|lambda_expression|static_initializer) @function
(modifiers (annotation|marker_annotation) @attribute)
(package_declaration (identifier|scoped_identifier) @package @declaration)

; Definitions

$test = (modifiers (annotation|marker_annotation name: (_ (#match "(^|\.)(\w*Test|TestFactory|TestTemplate|Theory)$"))))

(class_declaration|record_declaration name: (_) @name) @def.class
(interface_declaration|annotation_type_declaration name: (_) @name) @def.interface
(enum_declaration name: (_) @name) @def.enum
(module_declaration name: (_) @name) @def.module
(enum_constant name: (_) @name) @def.member
(method_declaration $test name: (_) @name) @def.method @test
(method_declaration name: (_ (#match "^test[^a-z]")) @name type: (void_type) parameters: (_ (#is "()")) body: (_)) @def.method @test
(method_declaration|constructor_declaration|compact_constructor_declaration name: (_) @name body: (_)) @def.method
(method_declaration|annotation_type_element_declaration name: (_) @name) @def.method @prototype
(field_declaration (modifiers "static" "final") declarator: (_ name: (_) @name)) @def.constant
(constant_declaration declarator: (_ name: (_) @name)) @def.constant
(field_declaration declarator: (_ name: (_) @name)) @def.field
(record_declaration parameters: (_ (formal_parameter name: (_) @name) @def.field))

(variable_declarator|formal_parameter|catch_formal_parameter|enhanced_for_statement|resource|instanceof_expression name: (_) @declaration)
(lambda_expression parameters: (identifier) @declaration)
(inferred_parameters|type_pattern|record_pattern_component (identifier) @declaration)
(type_parameter (type_identifier) @declaration)

; Calls

$class = [
  (type_identifier) @call
  (scoped_type_identifier (type_identifier (#after ".")) @call)
  (generic_type . $class)]

(method_invocation name: (_) @call)
(object_creation_expression type: $class)
(explicit_constructor_invocation constructor: (_) @call)

; Imports

$imported = [
  (identifier|scoped_identifier (#before ".")) @path @binding.all
  (identifier|scoped_identifier) @path @binding.last]

[(import_declaration "static" $imported) @import.static
 (import_declaration $imported) @import.package]
