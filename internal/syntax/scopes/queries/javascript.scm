; JavaScript, and what TypeScript shares with it.

(statement_block (#not (_ (#in (function_declaration|function_expression|arrow_function|method_definition|internal_module|module|ambient_declaration))))) @scope
(for_statement|for_in_statement|catch_clause|switch_body|class_static_block) @scope

$key = (property_identifier|private_property_identifier|string|number)
$module-exports = (member_expression object: (identifier (#is "module")) property: (_ (#is "exports")))
$exports = [(identifier (#is "exports")) $module-exports]
$prototype = (member_expression object: (_) @owner property: (_ (#is "prototype")))

; Classes and objects

(class_declaration name: (_) @name) @def.class
(class (#in (variable_declarator|assignment_expression)) name: (_) @name) @def.class
(export_statement "default" @name value: (class) @def.class)
(class) @def.class
(class_heritage (_ (#not (extends_clause|implements_clause))) @super)
(object) @def.class @is.literal @is.embeds
(object (spread_element) @super)
(field_definition property: (_) @name value: (_)? @value) @def.variable
(pair key: $key @name value: (function_expression|generator_function) @def.function)
(pair key: $key @name value: (_) @value) @def.variable
(shorthand_property_identifier) @name @value @def.variable
(assignment_expression left: (member_expression object: (this) property: (_) @name) right: (_) @value) @def.variable @is.implicit

; Functions

(assignment_expression left: (member_expression object: $prototype property: (_) @name)
  right: (function_expression|generator_function|arrow_function) @def.function)
(assignment_expression left: (member_expression object: $exports property: (_) @name)
  (#no right: (identifier)) right: (_) @value) @def.variable @is.hoisted
(assignment_expression (#not (_ left: $module-exports)) left: (member_expression object: (identifier) @owner property: (_) @name)
  right: (function_expression|generator_function|arrow_function) @def.function @is.static)
(assignment_expression left: $module-exports right: (function_expression|generator_function name: (_) @name) @def.function)
(assignment_expression left: (member_expression object: (identifier (#is "module")) property: (_ (#is "exports")) @name)
  right: (_) @value) @def.variable
(export_statement "default" @name value: (_) @value) @def.variable
(function_declaration|generator_function_declaration name: (_) @name return_type: (_)? @type) @def.function
(method_definition name: $key @name return_type: (_)? @type) @def.function
(method_definition name: (computed_property_name (#match "Symbol\.(asyncI|i)terator")) @name @named._iterate_ return_type: (_)? @type) @def.function
(method_definition (#no name: $key) (#no name: (_ (#match "Symbol\.(asyncI|i)terator")))) @def.function
(function_expression|generator_function (#not $declared) return_type: (_)? @type) @def.function
(function_expression|generator_function (#not $declared) name: (_) @name @def.variable) @value
(arrow_function (#not $attached) return_type: (_)? @type) @def.function

; These are declared above, with the names that they are given.
$attached = (_ (#in (assignment_expression (#not (_ left: $module-exports)) left: (member_expression (#no object: $exports)
  object: [(identifier) (member_expression property: (_ (#is "prototype")))]))))
$declared = [$attached (_ (#in (pair key: $key))) (_ name: (_) (#in (assignment_expression left: $module-exports)))]

(arrow_function) @is.lambda
(arrow_function parameter: (_) @name @def.param)
(arrow_function body: (_ (#not (statement_block))) @return)
(function_declaration|function_expression|arrow_function|method_definition "async") @is.async
(method_definition "get") @is.getter
(method_definition|field_definition|public_field_definition "static") @is.static
(method_definition name: (_ (#is "constructor")) @alias._constructor_)
(formal_parameters (identifier|object_pattern|array_pattern) @pattern @def.param)
(formal_parameters (assignment_pattern left: (_) @pattern right: (_) @value) @def.param @is.optional)
(formal_parameters (rest_pattern) @pattern @def.param @is.variadic)
(return_statement (_) @return)
(yield_expression) @return
(method_definition|function_declaration|variable_declarator|field_definition) @is.documented
(formal_parameters (identifier|assignment_pattern) @is.documented)

; Variables

(variable_declarator name: (_) @pattern type: (_)? @type value: (_)? @value) @def.variable
(variable_declaration (variable_declarator) @is.hoisted)
(for_in_statement kind: ["const" "let" "var"] left: (_) @pattern operator: "of" right: (_) @value._element_) @def.variable
(for_in_statement kind: ["const" "let" "var"] left: (_) @pattern) @def.variable
(catch_clause parameter: (_) @pattern) @def.variable
(assignment_expression|augmented_assignment_expression left: (identifier) @name right: (_) @value) @def.assignment

$container = [(identifier) @name (member_expression object: (this) property: (_) @name @is.implicit)]

(call_expression function: (member_expression object: $container property: (_ (#is "push" "unshift" "add" "set")))
  arguments: (_ (_ (#before ")")) @value)) @def.assignment @is.variadic

(identifier) @pat.name
(object_pattern) @pat.same
(array_pattern) @pat.tuple
(rest_pattern (#in (array_pattern)) (_) @x) @pat.cast
(rest_pattern) @pat.same
(shorthand_property_identifier_pattern) @name @pat.field
(pair_pattern key: (_) @name value: (_) @x) @pat.field
(assignment_pattern|object_assignment_pattern left: (_) @x) @pat.same

; Only a function with a guard's usual name is asked whether it is one, which spares parsing the files of the others.
$subject = (identifier|member_expression) @name
$guard = [
  (call_expression function: (_ (#match "(^|\.)_?(is|has|assert|instanceOf)([A-Z_]\w*)?$")) arguments: (_ . $subject)) @value._narrows_
  (call_expression function: (member_expression object: $subject property: (_ (#match "^(is|has)[A-Z]")))) @value._narrows_]
$test = [(binary_expression left: $subject operator: "instanceof" right: (_) @type) $guard (parenthesized_expression $test)]
$holds = [
  $test
  (binary_expression operator: "&&" $holds)
  (parenthesized_expression $holds)]
$fails = [(unary_expression operator: "!" argument: $holds) (binary_expression operator: "||" $fails) (parenthesized_expression $fails)]
$leaves = [(return_statement|throw_statement|continue_statement|break_statement) (statement_block $leaves)]

(if_statement|ternary_expression condition: $holds consequence: (_) @region) @def.narrowing
(binary_expression operator: "&&" left: $holds right: (_) @region) @def.narrowing
(if_statement condition: $fails consequence: $leaves) @after @def.narrowing
(if_statement|ternary_expression condition: $fails alternative: (_) @region) @def.narrowing
(expression_statement (call_expression function: (_ (#match "^assert[A-Z]")) arguments: (_ . $subject)) @value._narrows_)
  @after @def.narrowing
(if_statement|ternary_expression condition: $test @def.narrowing @is.negated alternative: (_) @region)
(if_statement condition: $test @def.narrowing @is.negated consequence: $leaves) @after

; Expressions

(call_expression function: (identifier (#is "require")) arguments: (_ . (string) @name)) @op.import
(call_expression function: (import) arguments: (_ . (string) @name)) @op.import
(member_expression object: (identifier (#is "module")) property: (_ (#is "exports"))) @op.import
(identifier (#is "exports")) @op.import
(member_expression object: (_) @type property: (_ (#is "prototype"))) @op.cast
(call_expression function: (member_expression object: (_) @x property: (_ (#is "bind")))) @op.same
(call_expression function: (_) @x type_arguments: (_)? @type-args arguments: (arguments)? @args) @op.call
(new_expression constructor: (_) @x type_arguments: (_)? @type-args arguments: (_)? @args) @op.new
(member_expression|nested_identifier object: (_) @x property: (_) @name) @op.member
(subscript_expression object: (_) @x index: (string) @name) @op.member
(subscript_expression object: (_) @x index: (_) @arg) @op.index
(assignment_expression|augmented_assignment_expression left: (_) @arg right: (_) @x) @op.assign
(await_expression (_) @x) @op.step._await_
(binary_expression operator: ["||" "??"] left: (_) @arg right: (_) @arg) @op.either
(binary_expression operator: "&&" right: (_) @x) @op.same
(ternary_expression consequence: (_) @arg alternative: (_) @arg) @op.either
(spread_element (#in (object)) (_) @x) @op.type-of
(spread_element (_) @x) @op.spread
(jsx_opening_element|jsx_self_closing_element name: (_) @x attribute: (_)? @arg) @op.call
(jsx_attribute . (property_identifier) @name (jsx_expression)? @x) @op.key
(jsx_opening_element|jsx_self_closing_element|jsx_closing_element name: (identifier (#match "^[a-z]")) @only.labels)
(parenthesized_expression|jsx_expression) @op.same
(yield_expression "*" (_) @x) @op.same
(yield_expression (_)? @arg) @op.builtin.Iterator
(array) @args @op.builtin.Array
(string|template_string) @op.builtin.String
(number|true|false) @op.builtin.Number
(regex) @op.builtin.RegExp
(null|undefined) @op.nothing
(this) @op.self
(super) @op.super
(statement_identifier) @op.name @only.labels
(identifier|shorthand_property_identifier|shorthand_property_identifier_pattern) @op.name
