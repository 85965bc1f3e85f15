// Package weights names the signals of a ranking, and says what each is worth.
//
// A signal is one kind of evidence, as a number that mostly runs from 0 to 1. A
// score is the weighted sum of the signals, and is on the scale of a logarithm
// of the odds. There is a table of weights for each style of text, and a text
// between two styles gets a mix of both.
//
// The tables in fitted.go are written by bench/fit, and never by hand.
package weights

// A Signal indexes the evidence for a file, or for a place in a file.
type Signal int

// The signals of a file. "The lead" is the task's first line, and "the task" all of it.
const (
	// The first pass reads these from a file's profile. They are kinds of BM25.

	Mentions     Signal = iota // the lead's words, whose repeats go on counting
	TaskMentions               // the same for the task's words
	RareMentions               // the same, favouring rare words and those that the task dwells on
	TaskWords                  // the task's words, of which a few repeats are as good as many
	RareWords                  // the same, favouring rare words
	ProseWords                 // the same, for the words of the task's prose

	// From the names and strings in the profile.

	UsesName     // the file has an identifier of the lead, whole
	UsesNames    // it has identifiers of the task that few files have
	DefinesName  // it defines an identifier of the lead
	DefinesType  // it defines a type that the lead names
	DefinesLead  // it defines any word of the lead
	DefinesProse // it defines identifiers of the task's prose
	DefinesCode  // it defines identifiers of the task's code
	Message      // it has a string that the task quotes

	// From its path.

	NameFits        // the file's name is made of the lead's words
	NameLeads       // it holds a word that comes early in the lead
	NameIs          // it is a phrase of the lead
	NameInitials    // it is the initials of a phrase
	NameInTask      // it is made of the task's words
	InDirectory     // words of the lead that only the directories hold
	DirectoryInTask // the same for the task's words
	PathGiven       // the task has its path
	ModuleGiven     // the task has its qualified name
	InTrace         // a stack trace runs through it
	InnermostFrame  // it ends in it or near it, or a link points to one of its lines

	// From its history.

	SimilarCommits // it has commits that read like the task
	CommitWords    // the task's words in all of its commits
	Changes        // it has many commits, and so many words
	RecentChanges  // it has changed lately

	// From the kind of file that it is.

	Substance   // the logarithm of its size
	Size        // its size beside the usual
	NameLength  // its name has many parts, so it is a special case
	Depth       // it is far down the tree
	Declarative // it declares what others implement
	NotCode     // it is in no programming language
	Aside       // it is a test, a document or the like, and none was asked for
	Wanted      // it is one, and one was

	// The second pass takes these from its best places.

	BestChunks       // PlaceLead, over the three best
	BestLine         // PlaceLine
	BestHeading      // PlaceHeading
	BestDefinition   // PlaceDefinition
	BestTaskChunk    // PlaceTask
	BestCodeChunk    // PlaceCode
	BestTaskLine     // PlaceTaskLine
	BestTaskName     // PlaceNameFits
	BestNamed        // PlaceNamedLead, if the definition is long
	BestQualified    // PlaceQualified
	BestQuote        // PlaceQuote
	BestCommentQuote // PlaceCommentQuote

	NumFileSignals
)

// FirstPassSignals is the number of a file's signals that need no second reading.
const FirstPassSignals = BestChunks

// The signals of a place: a definition, or a window on the lines between definitions.
const (
	// From its words.

	PlaceLead     Signal = iota // BM25 of the lead
	PlaceTask                   // BM25 of the task, beside the best in the file
	PlaceCode                   // BM25 of the task, less the place's comments
	PlaceLine                   // the lead's words meet on one line
	PlaceTaskLine               // the task's words do
	PlaceHeading                // the lead's words are in its first line and the comment above

	// From its name.

	PlaceDefinition // the name is made of the lead's words, and the definition is long
	PlaceNameTask   // it holds the task's words
	PlaceNameFits   // it is made of them
	PlaceAsTyped    // it is most of the lead, as it was typed
	PlaceNamedLead  // it is in the lead
	PlaceNamedProse // it is an identifier of the task's prose
	PlaceNamedCode  // it is an identifier of the task's code
	PlaceQualified  // the task has it after the name of its type
	PlaceOwnerNamed // the task names its type
	PlaceOwnerWords // its type's name holds the task's words

	// From what else leads to it.

	PlaceUsesNames    // it uses rare identifiers of the task
	PlaceCalled       // a definition that the task names uses its name
	PlaceFrame        // a stack trace runs through it
	PlaceInnermost    // and ends in it, or near it
	PlaceAtLine       // the task points to one of its lines
	PlaceQuote        // the task quotes its code or its strings
	PlaceCommentQuote // the task quotes its comments

	// From the kind of place that it is.

	PlaceSize        // the logarithm of its lines of code
	PlaceCommentSize // and of its lines of comment
	PlaceType        // it defines a type
	PlaceValue       // it defines a constant or a variable
	PlaceWindow      // it is no definition
	PlaceTest        // it is a test within the product's code, and none was asked for

	NumPlaceSignals
)
