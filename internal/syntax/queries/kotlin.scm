(line_comment|block_comment|shebang) @comment
(string_literal|multiline_string_literal|character_literal) @string
(interpolation) @code
; The grammar reads the name in "$name" as text.
(string_content (#match "^[\pL_]") (#after (string_content (#is "$")))) @code.first-word
(function_declaration|secondary_constructor|anonymous_initializer|anonymous_function|lambda_literal|getter|setter) @function
(modifiers (annotation) @attribute)
(package_header (qualified_identifier) @package @declaration)

; Definitions

$test = (modifiers (annotation (#match "^@([\w.]+\.)?(\w*Test|TestFactory|TestTemplate|Theory)\b")))
$members = (class_body|enum_class_body)

(class_declaration "interface" name: (_) @name $members? @body) @def.interface
(class_declaration (modifiers (class_modifier (#is "annotation"))) name: (_) @name $members? @body) @def.interface
(class_declaration (modifiers (class_modifier (#is "enum"))) name: (_) @name $members? @body) @def.enum
(class_declaration|object_declaration|companion_object name: (_) @name $members? @body) @def.class
(type_alias type: (_) @name) @def.type
(enum_entry (identifier) @name $members? @body) @def.member
(function_declaration $test name: (_) @name (function_body) @body) @def.function @test
(function_declaration (#in $members) name: (_ (#match "^test[^a-z]")) @name (function_value_parameters (#is "()")) (function_body) @body)
  @def.function @test
(function_declaration name: (_) @name (function_body) @body) @def.function
(function_declaration name: (_) @name) @def.function @prototype
(secondary_constructor "constructor" @name (block)? @body) @def.method
(property_declaration (modifiers (property_modifier)) (variable_declaration (identifier) @name)) @def.constant
(property_declaration (#in $members) (variable_declaration (identifier) @name)) @def.field
(property_declaration (variable_declaration (identifier) @name)) @def.variable
(class_parameter ["val" "var"] (identifier) @name) @def.field

; Kotest and Spek name a case by a string.
(call_expression
  . (call_expression . (identifier (#is "test" "it" "describe" "context" "should")) (value_arguments . (_ . (string_literal) @name)))
  (annotated_lambda) @body) @def.test

(variable_declaration|parameter|class_parameter|type_parameter|catch_block|setter (identifier) @declaration)

; Calls

$callee = [
  (identifier) @call
  (navigation_expression (identifier (#after ["." "?."])) @call)
  (unary_expression argument: $callee)]

(call_expression . $callee)
(infix_expression (identifier (#after (_)) (#before (_))) @call)
(constructor_invocation (#in (delegation_specifier)) . (user_type (identifier (#not (_ (#before ".")))) @call))
(constructor_delegation_call ["this" "super"] @call)

; Imports

[(import (qualified_identifier) @path "*" @binding.all) @import.package
 (import (qualified_identifier) @path @binding.last (identifier)? @alias) @import.package]
