(for_statement|catch_block|when_expression) @scope
(block (#not (_ (#in (function_body))))) @scope

$type = (user_type|nullable_type|function_type|non_nullable_type|parenthesized_type)

(class_body|enum_class_body|function_body) @body

; Types and their members. Those of a companion count as its class's.

(class_declaration "interface" name: (_) @name) @def.class @is.interface
(class_declaration|object_declaration name: (_) @name) @def.class
(object_literal) @def.class
(companion_object "companion" @value name: (_) @name) @def.variable
(companion_object "companion" @value) @def.variable @named.Companion
(companion_object "companion" @op.self-type)
(enum_entry (identifier) @name) @def.variant
(type_alias type: (_) @name $type @type) @def.alias
(delegation_specifier [(constructor_invocation|explicit_delegation . (_) @super) $type @super])
(type_parameter (identifier) @name) @def.type-param
(type_parameter $type @super)
(type_constraint (identifier) @name) @def.bound
(type_constraint $type @super)

; The properties of a primary constructor belong to the class, and its other parameters are seen in all of it.
(class_parameter ["val" "var"] (identifier (#before ":")) @name $type @type) @def.variable
(class_parameter (identifier (#before ":")) @name $type @type) @def.variable @is.private

; Functions. The receiver of an extension is its owner.

$receiver = [(user_type|nullable_type|parenthesized_type (#before ".")) (user_type|nullable_type (#before (identifier|variable_declaration)))]
$result = (_ (#after ":") (#not (type_constraints)))

(function_declaration $receiver? @owner name: (_) @name $result? @type) @def.function
(function_declaration (#no (function_body))) @is.abstract
(function_declaration (modifiers (visibility_modifier (#is "private")))) @is.private
(function_declaration|property_declaration (#in (class_body (#in (companion_object))))) @is.static
(function_body "=" (_) @return)
(return_expression "return" (_) @return)
(secondary_constructor|anonymous_initializer|getter|setter) @def.function
(setter (identifier (#after "(")) @name @def.param)
(anonymous_function $result? @type) @def.function @is.lambda
(lambda_literal) @def.function @is.lambda
(lambda_literal (_ (#before "}") (#not (lambda_parameters))) @return)
(lambda_literal (#no "->") "{" @def.param @named.it @is.optional)
(lambda_parameters (variable_declaration (identifier) @name $type? @type) @def.param)
(function_type $receiver? @owner (_ (#after "->")) @type) @def.function @is.lambda
(function_type_parameters $type @type @def.param)
(parameter (#before "=")) @is.optional
(parameter (#after (parameter_modifiers (#match "vararg")))) @is.variadic
(parameter (#after (parameter_modifiers (#match "vararg"))) (identifier) @name) @def.param
(parameter (identifier) @name $type @type) @def.param

; Variables

$variable = (variable_declaration (identifier) @name $type? @type)
$value = (_ (#after "="))

(property_declaration $variable (property_delegate (call_expression . (_ (#is "lazy")) (annotated_lambda (lambda_literal) @value._call_))))
  @def.variable
(property_declaration (#in (block|lambda_literal)) $variable $value? @value) @def.variable @is.ordered
(property_declaration $receiver? @owner $variable $value? @value) @def.variable
(when_subject $variable $value @value) @def.variable @is.ordered
(for_statement $variable (_ (#after "in")) @value._element_) @def.variable @is.ordered
(multi_variable_declaration $variable @def.variable)
(catch_block (identifier) @name $type @type) @def.variable

; A test of a variable's type narrows it.

$holds = [(is_expression left: (identifier) @name "is" right: (_) @type) (binary_expression operator: "&&" $holds)]
$fails = [(is_expression left: (identifier) @name "!is" right: (_) @type) (binary_expression operator: "||" $fails)]
$leaves = [(return_expression|throw_expression) (block (return_expression|throw_expression))]

(if_expression condition: $fails $leaves) @after @def.narrowing
(if_expression condition: $holds (_ (#after ")")) @region) @def.narrowing
(binary_expression operator: "&&" left: $holds right: (_) @region) @def.narrowing
(when_expression (when_subject . (identifier) @name)
  (when_entry (#no ",") condition: (type_test "is" $type @type) (_ (#after "->")) @region) @def.narrowing)
(when_entry (#no ",") condition: $holds (_ (#after "->")) @region) @def.narrowing

; Expressions. A lambda after a call's parentheses is its last argument.

$arguments = (value_arguments)
$callee = [
  (identifier) @only.functions-first
  (navigation_expression (identifier (#after ["." "?."])) @only.functions-first)
  (unary_expression argument: $callee)]
$lambda = (annotated_lambda (lambda_literal) @arg)

(call_expression . (call_expression (#no (annotated_lambda)) . (_) @x (type_arguments)? @type-args $arguments @args) $lambda) @op.call
(call_expression (#no (annotated_lambda)) (#before (annotated_lambda))) @op.none
(call_expression . (_) @x (type_arguments)? @type-args $arguments? @args $lambda?) @op.call
(call_expression . $callee)
(infix_expression . (_) @x (identifier (#after (_)) (#before (_))) @name @only.functions (_ (#not (_ (#before (_))))) @arg) @op.call
(constructor_invocation . (_) @x $arguments @args) @op.new
(value_argument (identifier (#before "=")) @name $value @x) @op.key
(navigation_expression . (_) @x (identifier (#after ["." "?." "::"])) @name) @op.member
(callable_reference $type @x (identifier) @name) @op.member
(callable_reference (identifier) @name) @op.name
(index_expression . (_) @x) @op.index
(as_expression left: (_) @x right: (_) @type) @op.cast
(assignment left: (_) @arg right: (_) @x) @op.assign
(spread_expression (_) @x) @op.spread
(binary_expression operator: "?:" left: (_) @x) @op.same
(binary_expression operator: ["==" "!=" "===" "!==" "<" ">" "<=" ">=" "&&" "||"]) @op.builtin.Boolean
(is_expression|in_expression) @op.builtin.Boolean
(if_expression (_ (#after ")")) @arg (_ (#after "else")) @arg) @op.either
(annotated_expression|labeled_expression (_ (#after (_))) @x) @op.same
(parenthesized_expression|unary_expression|value_argument|nullable_type|non_nullable_type|parenthesized_type) @op.same
(type_projection $type @x) @op.same
(string_literal|multiline_string_literal) @op.builtin.String
(number_literal (#match "[lL]$")) @op.builtin.Long
(identifier (#is "true" "false")) @op.builtin.Boolean
(identifier (#is "null")) @op.nothing
(this_expression (#no (identifier))) @op.self
(super_expression (#is "super")) @op.super

; A type's names are siblings, so the last identifier stands for the path up to it.

$last-name = (identifier (#not (_ (#before "."))) (#not (_ (#before (type_arguments (#before "."))))))

(user_type (#is "Any")) @op.none
(user_type (#is "_self_")) @op.self-type
(user_type $last-name @x (type_arguments (#not (_ (#before ".")))) @args) @op.index
(user_type $last-name @x) @op.same
(identifier (#in (user_type)) (#after "." (identifier) @x)) @name @op.member @only.types
(identifier (#in (user_type)) (#after ".")) @name @op.member @only.types
(identifier (#in (user_type))) @op.name @only.types
; A label is often the name of a function, so it is left unresolved.
(return_expression|this_expression|super_expression (identifier (#after ["return@" "this@" "super@"])) @op.none)
(identifier (#in (qualified_identifier|import))) @op.none
(identifier (#not (_ (#after "::")))) @only.no-functions
(identifier) @op.name
