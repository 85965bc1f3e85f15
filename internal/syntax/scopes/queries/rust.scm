(block|match_arm|if_expression|while_expression|for_expression) @scope

; Types and their members

(struct_item|union_item|enum_item name: (_) @name) @def.class
(trait_item name: (_) @name) @def.class @is.interface
(enum_variant name: (_) @name) @def.variant
(impl_item type: (_) @type) @def.extension
(impl_item trait: (_) @super)
(trait_bounds (_ (#not (lifetime|removed_trait_bound))) @super)
(mod_item name: (_) @name body: (_)) @def.module
(type_item name: (_) @name type: (_) @type) @def.alias
(associated_type name: (_) @name) @def.type-param @is.abstract
(type_parameter name: (_) @name default_type: (_)? @type) @def.type-param
(where_predicate left: (_) @name) @def.bound
(field_declaration name: (_) @name type: (_) @type) @def.variable
(ordered_field_declaration_list type: (_) @type @def.variable @is.positional)
(const_item|static_item|const_parameter name: (_) @name type: (_) @type value: (_)? @value) @def.variable
(macro_definition name: (_) @name) @def.macro
(macro_definition (macro_rule right: (_ (#match "^.\s*(\{\s*)?match \$\w+ \{\s*[\w:$]*(Ok|Some)\(\w+\) => \w+,")))) @is.unwraps

; Functions

$last = (_ (#before "}") (#not (let_declaration)) (#no ";"))

(function_item|function_signature_item name: (_) @name return_type: (_)? @type) @def.function
(function_signature_item) @is.abstract
(closure_expression return_type: (_)? @type body: (_) @return) @def.function @is.lambda
(function_type return_type: (_)? @type) @def.function @is.lambda
(self_parameter) @def.param @is.receiver
(parameter pattern: (self)) @def.param @is.receiver
(parameter pattern: [(_) "_"] @pattern type: (_) @type) @def.param
(closure_parameters [(_ (#not (parameter))) "_"] @pattern @def.param)
(function_type parameters: (_ (_ (#not (parameter))) @type @def.param))
(function_item body: (_) @return)
(return_expression (_) @return)

; Variables

(let_declaration pattern: (_) @pattern type: (_)? @type value: (_)? @value) @def.variable @is.ordered
(let_condition pattern: (_) @pattern value: (_) @value) @def.variable @is.ordered
(for_expression pattern: (_) @pattern value: (_) @value._element_) @def.variable @is.ordered
(match_expression value: (_) @value body: (_ (match_arm pattern: (_ . (_) @pattern)) @def.variable @is.ordered))
(assignment_expression left: (identifier) @name right: (_) @value) @def.assignment
(call_expression function: (field_expression value: (identifier) @name field: (_ (#is "push" "push_back" "insert")))
  arguments: (_ (_ (#before ")")) @value)) @def.assignment @is.variadic

; A capitalised name in a pattern is a constant or a variant.
(identifier (#match "^[^A-Z]")) @pat.name
(tuple_pattern|slice_pattern) @pat.tuple
(tuple_struct_pattern type: (_) @type) @pat.variant
(struct_pattern type: (_) @type) @pat.cast
(field_pattern name: (_) @name @only.no-functions pattern: (_)? @x) @pat.field
(ref_pattern|mut_pattern|reference_pattern|or_pattern|captured_pattern) @pat.same


; Expressions

(call_expression function: (field_expression field: (_) @only.functions))
(generic_function function: (field_expression field: (_) @only.functions))
(field_expression field: (_) @only.no-functions)
(scoped_identifier|scoped_type_identifier path: [(identifier) @only.types (scoped_identifier name: (_) @only.types)])
(macro_invocation macro: [(identifier) @only.macros (scoped_identifier name: (_) @only.macros)])

(call_expression function: (_) @x arguments: (_) @args) @op.call
(field_expression value: (_) @x field: (_) @name) @op.member
(scoped_identifier|scoped_type_identifier path: (_) @x name: (_) @name) @op.member
(scoped_identifier|scoped_type_identifier name: (_) @x) @op.same
(struct_expression name: (_) @x body: (_) @args) @op.new
(field_initializer field: (_) @name @only.no-functions value: (_) @x) @op.key
(shorthand_field_initializer (identifier) @name @x @only.no-functions) @op.key
(base_field_initializer (_) @x) @op.spread
(type_binding name: (_) @name type: (_) @x) @op.key
(generic_function function: (_) @x type_arguments: (_) @args) @op.index
(generic_type|generic_type_with_turbofish type: (_) @x type_arguments: (_) @args) @op.index
(index_expression . (_) @x (range_expression)) @op.same
(index_expression . (_) @x) @op.index
(type_cast_expression type: (_) @type) @op.cast
(assignment_expression left: (_) @arg right: (_) @x) @op.assign
(try_expression (_) @x) @op.step._try_
(await_expression (_) @x) @op.step._await_
(if_expression consequence: (_) @arg alternative: (_)? @arg) @op.either
(match_expression body: (_ (match_arm value: (_) @arg))) @op.either
(block $last @x) @op.same
(block|return_expression|break_expression|continue_expression|never_type|unit_type|unit_expression) @op.nothing
(reference_expression value: (_) @x) @op.same
(reference_type|pointer_type|higher_ranked_trait_bound type: (_) @x) @op.same
(abstract_type|dynamic_type trait: (_) @x) @op.same
(qualified_type type: (_) @arg alias: (_) @arg) @op.both
(binary_expression operator: "+" left: (_) @x) @op.step._add_
(binary_expression operator: "-" left: (_) @x) @op.step._subtract_
(binary_expression operator: "*" left: (_) @x) @op.step._multiply_
(binary_expression operator: "/" left: (_) @x) @op.step._divide_
(binary_expression operator: ["==" "!=" "<" ">" "<=" ">=" "&&" "||"]) @op.builtin._number_
(parenthesized_expression|unary_expression|else_clause|unsafe_block|async_block|expression_statement|bracketed_type) @op.same
(bounded_type) @args @op.both
(tuple_type (#no ",") (_) @x) @op.same
(tuple_expression|tuple_type) @args @op.tuple
(array_expression . (_)? @arg) @op.builtin.Vec
(array_type element: (_) @arg) @op.builtin.Vec
(range_expression) @op.builtin.Iterator
(string_literal|raw_string_literal) @op.builtin.String
(primitive_type (#is "str")) @op.builtin.String
(integer_literal|float_literal|boolean_literal|char_literal) @op.builtin._number_
(lifetime|attribute_item|mutable_specifier) @op.none
(self (#not (_ (#in (scoped_identifier|scoped_type_identifier))))) @op.self
(identifier|type_identifier (#is "Self")) @op.self-type

; Among the tokens of a macro, what comes before a dot, a path or a bracket is its operand.
(identifier (#in (token_tree|token_repetition)) (#after "." @operator) (#before (token_tree "("))) @only.functions
(identifier (#in (token_tree|token_repetition)) (#after ["." "::"] @operator)) @name @op.member
(token_tree (#after (identifier) @x) "(") @op.call
(identifier (#in (token_tree|token_repetition)) (#after "fn")) @op.none
(identifier (#in (token_tree|token_repetition)) (#before "::")) @only.types
(label|lifetime|attribute (identifier) @only.labels)
(type_identifier|primitive_type) @op.name @only.types
(identifier|crate|super|self) @op.name
(metavariable (#is "$crate")) @op.name
