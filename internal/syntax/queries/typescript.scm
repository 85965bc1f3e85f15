; What TypeScript adds to javascript.scm.

(template_literal_type) @string
(template_type) @code
(ambient_declaration) @wrapper

(function_signature name: (_) @name) @def.function @prototype
(abstract_class_declaration name: (_) @name) @def.class
(interface_declaration name: (_) @name) @def.interface
(type_alias_declaration name: (_) @name) @def.type
(enum_declaration name: (_) @name) @def.enum
(enum_body name: (_) @name @def.member)
(enum_assignment name: (_) @name) @def.member
(internal_module|module name: (_) @name) @def.module
(public_field_definition name: (_) @name value: $function) @def.method
(public_field_definition name: (_) @name) @def.field

$named-type = [
  (class_body|interface_body)
  (object_type (#in [(type_alias_declaration) (intersection_type (#in (type_alias_declaration)))]))]

(method_signature|abstract_method_signature (#in $named-type) name: (_) @name) @def.method @prototype
(property_signature (#in $named-type) name: (_) @name) @def.field

(required_parameter|optional_parameter pattern: $pattern)
(required_parameter|optional_parameter|type_parameter|property_signature|method_signature|mapped_type_clause|index_signature name: (_) @declaration)

(import_statement (import_require_clause (identifier) @binding.module source: (_) @path)) @import.require
(export_statement "=" @export.default (identifier) @export.local)
