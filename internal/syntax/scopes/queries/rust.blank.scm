; The arguments of most macros are expressions, once the macro is written as a call or an array.

$item = (_ (#in [(declaration_list) (expression_statement (#in (declaration_list)))]))
$call = (macro_invocation (#not $item) [(token_tree "(" (#no ["=>" "$"])) (token_tree "[")])
$in-call = [$call (token_tree (#in $in-call))]

(macro_invocation (#not $item) "!" @blank (token_tree "(" (#no ["=>" "$"])))
(macro_invocation macro: (identifier (#is "vec")) @blank "!" @blank (token_tree "["))
(identifier (#in (token_tree)) (#is "vec") (#before "!" @blank) (#in $in-call)) @blank
(identifier (#in (token_tree)) (#before "!" @blank) (#not (_ (#is "vec"))) (#in $in-call))
