(comment) @comment
(string) @string
(interpolation) @code
(format_specifier) @string
(format_expression) @code
(function_definition|lambda) @function
(decorator) @attribute
(decorated_definition) @wrapper

; A docstring is both.
(module . (expression_statement . (string) @comment))
(function_definition|class_definition body: (block . (expression_statement . (string) @comment)))

; Definitions

$outside-functions = [
  (module|class_definition|ERROR)
  (block|decorated_definition|if_statement|elif_clause|else_clause|try_statement|except_clause|finally_clause|with_statement
    (#in $outside-functions))]

(function_definition name: (_ (#match "^test")) @name (#in $outside-functions)
  (#not (_ (#in (decorated_definition (decorator (#match "fixture"))))))) @def.function @test
(function_definition name: (_) @name (#in (decorated_definition (decorator (#match "^@(\w+\.)?overload$"))))) @def.function @prototype
(function_definition name: (_) @name) @def.function
(class_definition name: (_ (#match "^Test($|[^a-z])")) @name) @def.class @test
(class_definition name: (_) @name superclasses: (_ (_ (#match "TestCase$")))) @def.class @test
(class_definition name: (_) @name) @def.class
(type_alias_statement left: (type [(identifier) @name (generic_type . (identifier) @name)])) @def.type

$names = [(identifier) @name (pattern_list|tuple_pattern|list_pattern|list_splat_pattern $names)]
$statement = [(expression_statement (#in $outside-functions)) (assignment (#in $statement))]

(assignment right: (assignment)) @wrapper
(assignment (#in (expression_statement (#in (block (#in (class_definition superclasses: (_ (_ (#match "(Enum|Flag)$")))))))))
  left: (identifier) @name) @def.member
(assignment (#in (expression_statement (#in (block (#in (class_definition)))))) left: $names) @def.field
(assignment (#in $statement) left: (identifier) @name right: (lambda body: (_) @body)) @def.function
(assignment (#in $statement) left: (identifier (#match "^_*[A-Z][A-Z0-9_]*$")) @name) @def.constant
(assignment (#in $statement) left: $names) @def.variable

$target = [
  (identifier) @declaration
  (pattern_list|tuple_pattern|list_pattern|list_splat_pattern|dictionary_splat_pattern|as_pattern_target|tuple $target)
  (default_parameter|typed_default_parameter name: $target)
  (typed_parameter . $target)]

(parameters|lambda_parameters $target)
(assignment|for_statement|for_in_clause left: $target)
(named_expression name: $target)
(as_pattern|except_clause alias: $target)
(function_definition name: (_ (#is "__init__"))
  body: (_ (expression_statement (assignment left: (attribute object: (_ (#is "self")) attribute: (_) @declaration)))))

; Calls

$callee = [(identifier) @call (attribute attribute: (_) @call) (list_splat $callee)]
(call function: $callee)
(decorator $callee)

; Imports and exports

(import_statement name: [
  (aliased_import name: (_) @path alias: (_) @binding.module)
  (dotted_name) @path @binding.module]) @import.package

$binding = [
  (aliased_import name: (_) @binding alias: (_) @alias)
  (dotted_name) @binding]

(import_from_statement module_name: (_) @path name: $binding) @import.package
(import_from_statement module_name: (_) @path (wildcard_import) @binding.all) @import.package
(future_import_statement "__future__" @path name: $binding) @import.package
(call function: [(identifier (#is "import_module" "__import__")) (attribute attribute: (_ (#is "import_module")))]
  arguments: (_ . (string (#no (interpolation)) (string_content) @path))) @import.dynamic

(assignment|augmented_assignment left: (identifier (#is "__all__"))
  right: (list|tuple|expression_list (string (string_content) @export.name @export.local @string)))
