; What TypeScript adds to javascript.scm.

(abstract_class_declaration name: (_) @name) @def.class
(interface_declaration name: (_) @name) @def.class @is.interface
(enum_declaration name: (_) @name) @def.class
(enum_body name: (_) @name @def.variant)
(enum_assignment name: (_) @name) @def.variant
(object_type (#no (index_signature (mapped_type_clause)))) @def.class @is.interface
(type_alias_declaration name: (_) @name value: (_) @type) @def.alias
(internal_module|module name: (identifier) @name) @def.module
(module name: (string)) @scope
(type_parameter name: (_) @name value: (_)? @type) @def.type-param
(constraint (_) @super)
(infer_type . (type_identifier) @name) @def.type-param @is.abstract
(mapped_type_clause name: (_) @name) @def.type-param @is.abstract
(extends_clause) @super
(implements_clause|extends_type_clause (_) @super)

(public_field_definition|property_signature name: (_) @name type: (_)? @type value: (_)? @value) @def.variable
(property_signature|method_signature|public_field_definition "?") @is.optional
(index_signature name: (_) @name @named._index_ type: (_) @type) @def.variable
(required_parameter|optional_parameter [(accessibility_modifier) "readonly"] @def.variable @is.implicit
  pattern: (identifier) @name type: (_)? @type value: (_)? @value)

(function_signature name: (_) @name return_type: (_)? @type) @def.function @is.prototype
(method_signature (#in (class_body)) name: (_) @name return_type: (_)? @type) @def.function @is.prototype
(method_signature|abstract_method_signature name: (_) @name return_type: (_)? @type) @def.function @is.abstract
(method_signature|abstract_method_signature "get") @is.getter
(method_signature (#in (class_body)) name: (_ (#is "constructor")) @alias._constructor_)
(call_signature return_type: (_)? @type) @def.function @named._call_
(construct_signature type: (_)? @type) @def.function @named._call_
(function_type return_type: (_) @type) @def.function @is.lambda
(constructor_type type: (_) @type) @def.function @is.lambda
(required_parameter pattern: (this) type: (_)? @type) @def.param @is.receiver

(required_parameter|optional_parameter pattern: (_) @pattern type: (_)? @type value: (_)? @value) @def.param
(required_parameter|optional_parameter (#in (formal_parameters)) pattern: (rest_pattern)) @is.variadic
(required_parameter value: (_)) @is.optional
(optional_parameter) @is.optional

(as_expression . (_) @x "const") @op.same
(as_expression . (_) @x (_ (#after "as")) @type) @op.cast
(type_assertion (type_arguments (_) @type) (_ (#after (type_arguments))) @x) @op.cast
(satisfies_expression . (_) @x (_ (#after "satisfies")) @type) @op.cast
(extends_clause value: (_) @x type_arguments: (_) @args) @op.index
(generic_type name: (_) @x type_arguments: (_) @args) @op.index
(instantiation_expression . (_) @x type_arguments: (_) @args) @op.index
(nested_type_identifier module: (_) @x name: (_) @name) @op.member
(lookup_type . (_) @x (literal_type (string) @name)) @op.member
(lookup_type . (_) @x (_ (#after "[")) @arg) @op.lookup
(object_type (index_signature (mapped_type_clause type: (index_type_query (_) @x)) type: (_ (lookup_type)))) @op.same
(object_type (index_signature (mapped_type_clause type: (_ (#not (_ (#match "keyof")))) @arg) type: (_) @arg)) @op.builtin.Record
(type_predicate type: (_) @arg) @op.builtin._guard_
(conditional_type left: (_) @arg right: (_ (#match "\binfer\b")) @arg consequence: (_) @arg alternative: (_) @arg) @op.match
(type_query (_) @x) @op.type-of
(union_type) @args @op.either
(conditional_type consequence: (_) @arg alternative: (_) @arg) @op.either
(intersection_type) @args @op.both
(tuple_type) @args @op.tuple
(tuple_type (required_parameter|optional_parameter type: (_) @x) @op.same)
(array_type (_) @arg) @op.builtin.Array
(predefined_type (#is "string")) @op.builtin.String
(template_literal_type) @op.builtin.String
(predefined_type (#is "number" "boolean")) @op.builtin.Number
(predefined_type (#is "void" "never")) @op.nothing
(this_type) @op.self-type
(extends_clause|non_null_expression|type_annotation|type_predicate_annotation|asserts_annotation|asserts
  |parenthesized_type|readonly_type|literal_type|default_type|optional_type) @op.same
(type_identifier) @op.name @only.types
