(comment|uninterpreted) @comment
(string|heredoc_body|heredoc_beginning|regex|subshell|character|string_array) @string
(interpolation) @code
(method|singleton_method|lambda) @function
(block|do_block (#not (_ (#in (lambda))))) @function
(call method: (identifier (#is "private" "protected" "public" "private_class_method" "module_function"))
  arguments: (_ (method|singleton_method)) @wrapper) @wrapper

; Definitions

$constant = [(constant) @name (scope_resolution scope: (_)? @container name: (_) @name)]

(call (#no receiver: (_ (#not (constant (#is "RSpec")))))
  method: (_ (#is "describe" "context" "it" "specify" "example" "feature" "scenario" "test" "shared_examples" "xit" "xdescribe" "should"))
  arguments: (_ . (string|constant|scope_resolution|simple_symbol) @name) block: (_) @body) @def.test
(method name: (_ (#match "^test_")) @name) @def.function @test
(method (#in (program)) name: (_) @name) @def.function
(method name: (_) @name) @def.method
(singleton_method object: (constant)? @container name: (_) @name) @def.method
(alias name: (_) @name) @def.method
(call (#no receiver: (_)) method: (_ (#is "define_method" "alias_method" "scope")) arguments: (_ . (simple_symbol) @name)) @def.method
(call (#no receiver: (_)) method: (_ (#is "attr_reader" "attr_writer" "attr_accessor")) arguments: (_ (simple_symbol) @name)) @def.field
(class name: $constant) @def.class
(module name: $constant) @def.module
(assignment left: $constant right: (call receiver: (constant (#is "Struct" "Class" "Data")) method: (_ (#is "new" "define")))) @def.class
(assignment left: $constant) @def.constant
(assignment left: (global_variable|class_variable) @name) @def.variable

$target = [
  (identifier) @declaration
  (left_assignment_list|destructured_left_assignment|rest_assignment|destructured_parameter $target)
  (optional_parameter|keyword_parameter|splat_parameter|hash_splat_parameter|block_parameter name: $target)]

(method_parameters|block_parameters|lambda_parameters|exception_variable $target)
(assignment left: $target)
(for pattern: $target)

; Calls. A bare name is a call unless it is a variable.

(call method: (_) @call)
(super) @call
(identifier (#not (_ (#in (setter|alias|undef))))) @call.unless-variable

; Imports

$file = (string (#no (interpolation)) (string_content) @path)

(call (#no receiver: (_)) method: (_ (#is "require" "load")) arguments: (_ . $file)) @import.require
(call (#no receiver: (_)) method: (_ (#is "autoload")) arguments: (_ (simple_symbol) @binding $file)) @import.require
(call (#no receiver: (_)) method: (_ (#is "require_relative")) arguments: (_ . $file)) @import.require-relative
