; What C++ adds to c.scm.

(raw_string_literal) @string
(lambda_expression) @function
(template_declaration|friend_declaration) @wrapper

; A module's line reads as a declaration whose type is its keyword.
$import = (_ (#is "import"))

(declaration type: (_ (#is "module")) declarator: (_) @name) @def.module
[(declaration type: $import declarator: (_ (#match '^"')) @path) @import.include
 (declaration type: $import declarator: (_ (#match "^<")) @path) @import.system-include
 (declaration type: $import declarator: (_) @path) @import.module]

$class = (class_specifier name: $name body: (_) @body)

(type_definition|declaration|field_declaration type: $class) @def.class
$class @def.class
(namespace_definition name: (_) @name) @def.module
(alias_declaration|concept_definition name: (_) @name) @def.type
(function_definition declarator: $function (field_initializer_list) @body) @def.function

(type_parameter_declaration|variadic_type_parameter_declaration (type_identifier) @declaration)
(optional_type_parameter_declaration name: (_) @declaration)
(lambda_capture_initializer left: (_) @declaration)

(new_expression type: $callee)
