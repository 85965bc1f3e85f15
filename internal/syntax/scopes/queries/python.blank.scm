; A type may be written in a string.

$generic = (_ (#match "^(\w+\.)*(Callable|Union|Optional|Type|Generic|List|Dict|Set|Tuple|Sequence|Iterable|Mapping|list|set|tuple)$"))
$in-type = [
  (type)
  (subscript value: $generic)
  (subscript (#no value: (_ (#match "(Literal|Annotated)$"))) (#in $in-type))
  (list|tuple|binary_operator (#in $in-type))]
$not-type = (type (#in (type_parameter (#in (generic_type . (_ (#match "^(Literal|Annotated)$")))))))
$quotes = (string (string_start (#is '"' "'")) @blank (string_content (#match "^[A-Za-z_][\w.]*(\[.*\])?( ?\| ?[\w.\[\], ]+)*$")) (string_end) @blank)

(type (#not $not-type) $quotes)
(assignment type: (_ (#match "TypeAlias$")) right: $quotes)
(subscript (#no value: (_ (#match "(Literal|Annotated)$"))) (#in $in-type) $quotes)
(subscript value: $generic $quotes)
(list|tuple|binary_operator (#in $in-type) $quotes)
(call function: (_ (#match "(^|\.)cast$")) arguments: (_ . $quotes))
(call function: (_ (#match "(^|\.)TypeVar$")) arguments: (_ (keyword_argument name: (_ (#is "bound")) value: $quotes)))
