package message

// What the mode shape says.
const (
	ShapeErrorAt      Code = "shapeErrorAt"
	ShapeInvalid      Code = "shapeInvalid"
	ShapeIsExact      Code = "shapeIsExact"
	ShapeNeedsGrammar Code = "shapeNeedsGrammar"
	ShapeMayHideIn    Code = "shapeMayHideIn"
	ShapeIsForeign    Code = "shapeIsForeign"
)
