(comment) @comment
(string|encapsed_string|heredoc|nowdoc|shell_command_expression|text) @string
(encapsed_string|heredoc_body|shell_command_expression (_ (#not (string_content|escape_sequence))) @code)
(function_definition|method_declaration|anonymous_function|arrow_function) @function
(attribute_list) @attribute
(const_declaration|property_declaration) @wrapper

; Definitions

(namespace_definition name: (_) @package @declaration)
(namespace_definition name: (_) @name body: (_)) @def.module
(class_declaration name: (_) @name) @def.class
(interface_declaration|trait_declaration name: (_) @name) @def.interface
(enum_declaration name: (_) @name) @def.enum
(enum_case name: (_) @name) @def.member
(function_definition name: (_) @name) @def.function
(method_declaration name: (_ (#match "^test")) @name body: (_)) @def.method @test
(method_declaration attributes: (_ (_ (attribute . (_ (#match "(^|\\)Test$"))))) name: (_) @name) @def.method @test
(method_declaration (#after (comment (#match "@test\b"))) name: (_) @name) @def.method @test
(method_declaration name: (_) @name body: (_)) @def.method
(method_declaration name: (_) @name) @def.method @prototype
(const_element . (name) @name) @def.constant
(property_element name: (variable_name (name) @name)) @def.field
(function_call_expression function: (name (#is "define")) arguments: (_ . (argument (string|encapsed_string) @name))) @def.constant
(function_call_expression function: (name (#is "it" "test" "describe"))
  arguments: (_ . (argument (string|encapsed_string) @name) (argument (anonymous_function|arrow_function body: (_) @body)))) @def.test
(assignment_expression (#in (expression_statement (#in (program)))) left: (variable_name (name) @name)) @def.variable

$target = [(variable_name) @declaration (by_ref|list_literal|pair $target)]

(simple_parameter|variadic_parameter|property_promotion_parameter|static_variable_declaration|catch_clause name: $target)
(property_element name: $target)
(assignment_expression left: $target)
(foreach_statement [(variable_name (#after "as")) @declaration (pair|by_ref|list_literal $target)])

; Calls

$callee = [(name|variable_name) @call (qualified_name (name) @call)]

(function_call_expression function: $callee)
(member_call_expression|nullsafe_member_call_expression|scoped_call_expression name: $callee)
(object_creation_expression $callee)

; Imports

$clause = (namespace_use_clause . (name|qualified_name) @path @binding.last alias: (_)? @alias)

(namespace_use_declaration $clause) @import.use
(namespace_use_declaration (namespace_name) @path body: (_ $clause)) @import.use

$literal = (string|encapsed_string (#no (_ (#not (string_content|escape_sequence)))))
$file = [$literal @path (parenthesized_expression $file)]
$nearby-file = [
  (binary_expression left: (_ (#is "__DIR__" "dirname(__FILE__)")) right: $literal @path)
  (parenthesized_expression $nearby-file)]

(require_expression|require_once_expression|include_expression|include_once_expression $file) @import.require
(require_expression|require_once_expression|include_expression|include_once_expression $nearby-file) @import.require-relative
