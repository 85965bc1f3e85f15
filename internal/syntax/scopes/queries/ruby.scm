(then|else) @branch

; Classes and modules

$constant = [(constant) @name (scope_resolution scope: (_)? @owner name: (_) @name)]

(class|module name: $constant) @def.class
(superclass (_) @super)
(call (#no receiver: (_)) method: (_ (#is "include" "extend" "prepend")) arguments: (_ (constant|scope_resolution) @super))
(assignment left: $constant right: (call receiver: (constant (#is "Struct" "Class" "Data")) method: (_ (#is "new" "define")))) @def.class
(assignment left: (constant) @name right: (_) @value) @def.variable
(call (#no receiver: (_)) method: (_ (#is "attr_reader" "attr_writer" "attr_accessor"))
  arguments: (_ (simple_symbol) @name @def.variable @is.getter))
(assignment|operator_assignment left: (instance_variable) @name right: (_) @value) @def.variable @is.implicit

; Methods

$last = (_ (#not (_ (#before (_)))))

(method name: (_) @name) @def.function
(singleton_method object: (self) name: (_) @name) @def.function @is.static
(singleton_method object: (_) @owner name: (_) @name) @def.function @is.static
(singleton_class body: (_ (method) @is.static))
(method name: (_ (#is "initialize")) @alias._constructor_)
(method name: (_ (#is "call")) @alias._call_)
(alias name: (_) @name) @def.function
(call (#no receiver: (_)) method: (_ (#is "define_method" "alias_method")) arguments: (_ . (simple_symbol) @name @def.function))
(call (#no receiver: (_)) method: (_ (#is "scope")) arguments: (_ . (simple_symbol) @name @def.function @is.static))
(block|do_block (#not (_ (#in (lambda))))) @def.function @is.lambda
(lambda) @def.function @is.lambda
(method|singleton_method|block|do_block body: [(body_statement|block_body $last @return) (_) @return])
(return (argument_list . (_) @return))

(method_parameters|block_parameters|lambda_parameters [
  (identifier) @name
  (optional_parameter|keyword_parameter name: (_) @name value: (_)? @value) @is.optional
  (splat_parameter name: (_) @name) @is.variadic
  (hash_splat_parameter|block_parameter name: (_) @name) @is.keywords
  (destructured_parameter) @pattern] @def.param)

; Variables

(assignment|operator_assignment left: (identifier|left_assignment_list) @pattern right: (_) @value) @def.variable @is.ordered
(for pattern: (_) @pattern value: (in (_) @value._element_)) @def.variable
(rescue exceptions: (_ . (_) @type)? variable: (_ (identifier) @name)) @def.variable
(call (#no receiver: (_)) method: (_ (#is "let" "let!")) arguments: (_ . (simple_symbol) @name) block: (_ body: (_ $last @value))) @def.variable
(identifier) @pat.name
(left_assignment_list|destructured_left_assignment|destructured_parameter) @pat.tuple

; Expressions

(call receiver: (constant|scope_resolution) @x method: (_ (#is "new")) arguments: (_)? @args) @op.new
(call (#no receiver: (_ (#not (self)))) method: (_ (#is "new")) @type) @op.cast
(identifier (#is "new")) @op.self-type
(call receiver: (self) @x method: (_ (#is "class"))) @op.same
(call receiver: (_) @x method: (_ (#is "freeze" "dup" "clone" "tap" "itself"))) @op.same
(call receiver: (_)? @x method: (identifier|constant) @name @only.functions-first arguments: (_)? @args block: (_)? @arg) @op.call
(scope_resolution scope: (_) @x name: (_) @name) @op.member
(scope_resolution name: (_) @x) @op.same
(element_reference object: (_) @x) @op.index
(assignment|operator_assignment right: (_) @x) @op.same
(binary operator: ["||" "or"] left: (_) @arg right: (_) @arg) @op.either
(conditional consequence: (_) @arg alternative: (_) @arg) @op.either
(parenthesized_statements) @op.same
(array) @args @op.builtin.Array
(string) @op.builtin.String
(hash) @op.builtin.Hash
(nil) @op.nothing
(self) @op.self
(hash_key_symbol) @op.name @only.labels
(instance_variable) @op.name @only.no-functions
(identifier) @op.name @only.functions-first
(constant) @op.name
