(list_comprehension|set_comprehension|dictionary_comprehension|generator_expression) @scope
(block) @branch

; Classes

(class_definition name: (_) @name) @def.class
(class_definition superclasses: (_ (_ (#not (keyword_argument))) @super))
(class_definition superclasses: (_ (_ (#match "^(\w+\.)?Protocol\b")))) @is.interface @is.structural
(class_definition|function_definition type_parameters: (_ (type [
  (identifier) @name
  (constrained_type . (type (identifier) @name) (type (#after ":")) @super)]) @def.type-param))
(type_alias_statement left: (type [(identifier) @name (generic_type . (identifier) @name)]) right: (_) @type) @def.alias

$type-var = (call function: (_ (#match "(^|\.)(TypeVar|ParamSpec)$")))

(assignment left: (identifier) @name right: $type-var) @def.type-param
(assignment right: (call (#in (_ right: $type-var)) arguments: (_ (keyword_argument name: (_ (#is "bound")) value: (_) @super))))
(assignment (#in (expression_statement (#in (block (#in (class_definition superclasses: (_ (_ (#match "(Enum|Flag)$")))))))))
  left: (identifier) @name right: (_)) @def.variant

; Functions

$in-class = [(block (#in (class_definition))) (decorated_definition|block|if_statement|else_clause (#in $in-class))]
$static = (decorated_definition (decorator (#is "@staticmethod")))
$fixture = (decorated_definition (decorator (#match "^@(\w+\.)*fixture\b")))

(function_definition (#in (decorated_definition . (decorator (_) @value))) name: (_) @name return_type: (_)? @type) @def.function
(function_definition name: (_) @name return_type: (_)? @type) @def.function
(lambda body: (_) @return) @def.function @is.lambda
(function_definition "async") @is.async
(function_definition (#not (_ (#in $in-class)))) @is.lambda
(function_definition (#in (decorated_definition (decorator (#match "^@[\w.]*[pP]roperty$"))))) @is.getter
(function_definition (#in (decorated_definition (decorator (#match "^@[\w.]*abstract\w+$"))))) @is.abstract
(function_definition (#in (decorated_definition (decorator (#match "^@(\w+\.)?overload$"))))) @is.prototype
(function_definition (#in (decorated_definition (decorator (#is "@classmethod" "@staticmethod"))))) @is.static
(function_definition name: (_ (#is "__new__" "__init_subclass__"))) @is.static
(function_definition (#in $fixture)) @is.provider
(function_definition name: (_ (#is "__init__")) @alias._constructor_)
(function_definition name: (_ (#is "__call__")) @alias._call_)
(function_definition name: (_ (#is "__getitem__")) @alias._index_)
(function_definition name: (_ (#is "__iter__" "__aiter__")) @alias._iterate_)
(function_definition name: (_ (#is "__next__" "__anext__")) @alias._element_)
(function_definition name: (_ (#is "__enter__" "__aenter__")) @alias._enter_)
(function_definition name: (_ (#is "__get__")) @alias._get_)
(function_definition name: (_ (#is "__add__")) @alias._add_)
(function_definition name: (_ (#is "__sub__")) @alias._subtract_)
(function_definition name: (_ (#is "__mul__")) @alias._multiply_)
(function_definition name: (_ (#is "__truediv__")) @alias._divide_)
(return_statement (_) @return)
(yield) @return

$parameter = [
  (identifier) @name
  (default_parameter name: (_) @name value: (_) @value)
  (typed_default_parameter name: (_) @name type: (_) @type)
  (typed_parameter . (identifier) @name type: (_) @type)
  (typed_parameter (list_splat_pattern (_) @name @is.variadic)) @type
  (typed_parameter (dictionary_splat_pattern (_) @name @is.keywords)) @type
  (list_splat_pattern (_) @name @is.variadic)
  (dictionary_splat_pattern (_) @name @is.keywords)]

(parameters|lambda_parameters $parameter @def.param)
(default_parameter|typed_default_parameter) @is.optional
(function_definition (#in $in-class) (#not (_ (#in $static))) parameters: (_ . (identifier|typed_parameter) @is.receiver))
(function_definition name: (_ (#match "^test")) parameters: (_ (identifier|typed_parameter) @is.injected))
(function_definition (#in $fixture) parameters: (_ (identifier|typed_parameter) @is.injected))

; Variables

(assignment left: (attribute object: (identifier (#is "self" "cls")) attribute: (_) @name) type: (_)? @type right: (_)? @value)
  @def.variable @is.implicit
(assignment left: (identifier|pattern_list|tuple_pattern|list_pattern) @pattern type: (_)? @type right: (_)? @value) @def.variable

$in-loop = [(for_statement|while_statement)
  (block|expression_statement|if_statement|elif_clause|else_clause|try_statement|except_clause|with_statement (#in $in-loop))]

(assignment (#in $in-loop)) @is.repeated
(named_expression name: (_) @name value: (_) @value) @def.variable @is.hoisted
(for_statement|for_in_clause left: (_) @pattern right: (_) @value._element_) @def.variable
(with_item value: (as_pattern . (_) @value._enter_ alias: (_) @pattern)) @def.variable
(except_clause (as_pattern . (_) @type alias: (_) @pattern) @def.variable)
(except_clause value: (_) @type alias: (identifier) @name) @def.variable
(case_pattern (as_pattern (case_pattern (class_pattern . (_) @type)) (identifier) @name) @def.variable)
$field = (attribute object: (identifier (#is "self")) attribute: (_) @name @is.implicit)
$container = [(identifier) @name $field]

(call function: (attribute object: $container attribute: (_ (#is "append" "add"))) arguments: (_ . (_) @value))
  @def.assignment @is.variadic
(assignment left: (subscript value: $container) right: (_) @value) @def.assignment @is.variadic

(identifier) @pat.name
(attribute object: (identifier (#is "self")) attribute: (_) @name @is.implicit) @pat.name
(pattern_list|tuple_pattern|list_pattern|tuple) @pat.tuple
(as_pattern_target|parenthesized_expression) @pat.same
(list_splat_pattern (identifier) @x) @pat.cast

$is-instance = [
  (call function: (identifier (#is "isinstance")) arguments: (_ . (identifier|attribute) @name (_ (#after ",")) @type))
  (call function: (_ (#match "(^|\.)_?is_\w+$")) arguments: (_ . (identifier|attribute) @name)) @value._narrows_]
$holds = [$is-instance (boolean_operator operator: "and" $holds) (parenthesized_expression $holds)]
$fails = [(not_operator argument: $holds) (boolean_operator operator: "or" $fails) (parenthesized_expression $fails)]
$leaves = (block (return_statement|raise_statement|continue_statement|break_statement))

(if_statement|elif_clause condition: $holds consequence: (_) @region) @def.narrowing
(boolean_operator operator: "and" left: $holds right: (_) @region) @def.narrowing
(boolean_operator operator: "or" left: $fails right: (_) @region) @def.narrowing
(conditional_expression . (_) @region $holds) @def.narrowing
(if_statement condition: $fails consequence: $leaves) @after @def.narrowing
(if_statement condition: $is-instance alternative: (_) @region @def.narrowing @is.negated)
(if_statement condition: $is-instance consequence: $leaves @def.narrowing @is.negated) @after
(if_statement condition: $fails alternative: (_) @region) @def.narrowing
(assert_statement . $holds) @after @def.narrowing
(match_statement subject: (identifier) @name
  body: (_ (case_clause (case_pattern (class_pattern . (_) @type)) consequence: (_) @region) @def.narrowing))

; Types that are written as subscripts

$union = (_ (#match "^(\w+\.)?(Union|Optional)$"))
$wrapper = (_ (#match "^(\w+\.)?(Annotated|Final|ClassVar|Required|NotRequired|ReadOnly|InitVar)$"))
$class-of = (_ (#match "^(\w+\.)?[tT]ype$"))
$tuple = (_ (#match "^(\w+\.)?[tT]uple$"))
$callable = (_ (#match "^(\w+\.)*Callable$"))

(subscript value: $callable subscript: (_ (#after ",")) @type) @def.function @is.lambda
(subscript value: $callable subscript: (list (_) @type @def.param))
(generic_type . $callable (type_parameter (type (#after ",")) @type)) @def.function @is.lambda
(generic_type . $callable (type_parameter . (type (list (_) @type @def.param))))

(subscript value: $union subscript: (_) @arg) @op.either
(generic_type . $union (type_parameter) @args) @op.either
(subscript value: $wrapper subscript: (_ (#after "[")) @x) @op.same
(generic_type . $wrapper (type_parameter . (_) @x)) @op.same
(subscript value: $class-of subscript: (_) @x) @op.class-of
(generic_type . $class-of (type_parameter . (_) @x)) @op.class-of
(subscript value: $tuple subscript: (_ (#after "[")) @arg subscript: (ellipsis)) @op.builtin.Sequence
(generic_type . $tuple (type_parameter . (_) @arg (type (ellipsis)))) @op.builtin.Sequence
(subscript value: $tuple subscript: (_) @arg) @op.tuple
(generic_type . $tuple (type_parameter) @args) @op.tuple
(subscript value: (_) @x subscript: (slice)) @op.same
(subscript (#no value: $callable) value: (_) @x subscript: (_) @arg) @op.index
(generic_type (#no $callable) . (_) @x (type_parameter) @args) @op.index
(identifier|attribute (#in (type|subscript)) (#match "^(\w+\.)?Self$")) @op.self-type
(union_type) @args @op.either
(member_type . (_) @x (identifier (#after ".")) @name) @op.member

; Expressions

(call function: (identifier (#is "super"))) @op.super
(call function: (_ (#match "^(\w+\.)?cast$")) arguments: (_ . (_) @type (_ (#after ",")) @x)) @op.cast
(call function: (_) @x arguments: (argument_list) @args) @op.call
(call function: (_) @x arguments: (_) @arg) @op.call
(attribute object: (_) @x attribute: (_) @name) @op.member
(dotted_name (#no ".") (identifier) @x) @op.same
(keyword_argument name: (_) @name value: (_) @x) @op.key
(list_splat|dictionary_splat (_) @x) @op.spread
(await (_) @x) @op.step._await_
(boolean_operator left: (_) @arg right: (_) @arg) @op.either
(binary_operator operator: "|" left: (_) @arg right: (_) @arg) @op.either
(binary_operator operator: "+" left: (_) @x) @op.step._add_
(binary_operator operator: "-" left: (_) @x) @op.step._subtract_
(binary_operator operator: "*" left: (_) @x) @op.step._multiply_
(binary_operator operator: "/" left: (_) @x) @op.step._divide_
(conditional_expression . (_) @arg (_ (#after "else")) @arg) @op.either
(assignment right: (_) @x) @op.same
(named_expression value: (_) @x) @op.same
(type|parenthesized_expression) @op.same
(tuple|expression_list) @args @op.tuple
(list) @args @op.builtin.list
(set) @args @op.builtin.set
(list_comprehension body: (_) @arg) @op.builtin.list
(set_comprehension body: (_) @arg) @op.builtin.set
(generator_expression body: (_) @arg) @op.builtin.Iterator
(yield "from" (_) @x) @op.same
(yield (_)? @arg) @op.builtin.Iterator
; The opening brace stands for any of the values.
(dictionary "{" @op.either (pair value: (_) @arg))
(dictionary . (pair key: (_) @arg) "{" @arg) @op.builtin.dict
(dictionary) @op.builtin.dict
(dictionary_comprehension body: (pair key: (_) @arg value: (_) @arg)) @op.builtin.dict
(typed_parameter (list_splat_pattern) type: (_) @arg) @op.builtin.Sequence
(typed_parameter (dictionary_splat_pattern) @arg type: (_) @arg) @op.builtin.dict
(string|concatenated_string) @op.builtin.str
(integer|float|true|false) @op.builtin.int
(none) @op.nothing
(assignment|augmented_assignment left: (identifier (#is "__all__"))
  right: (list|tuple|expression_list (string (string_content) @op.name)))
(identifier) @op.name
