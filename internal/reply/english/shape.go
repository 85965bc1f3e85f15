package english

import "github.com/sigrep/sigrep/internal/message"

var shapeWords = table{
	{message.ShapeErrorAt, "the shape does not parse as {0}: {1} at line {2}, column {3}"},
	{message.ShapeInvalid, "{0}. Write it as code, with $A for one node and $$$ for any number"},
	{message.ShapeIsExact, "searched {0 file}. A shape must spell out modifiers and types, and $$$ stands " +
		"for any arguments or statements. To see how the code is written"},
	{message.ShapeNeedsGrammar, "a shape needs a grammar; these may have a match: {0}"},
	{message.ShapeMayHideIn, "a match may lie in code that did not parse: {0}"},
	{message.ShapeIsForeign, "the shape is not valid in the language of {0}"},
}
