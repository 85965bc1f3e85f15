package resolve

import (
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/syntax/scopes"
)

// A certainty is the answer to a question that the tree may not settle.
type certainty uint8

const (
	no certainty = iota
	maybe
	yes
)

// A fit says whether an argument suits a parameter, and if it surely does, how far it is converted.
type fit struct {
	certainty
	cost int
}

// The costs of conversions. A supertype costs its distance.
const (
	costOfNull      = 20
	costOfRoot      = 50
	costOfBoxing    = 100
	costOfVariadics = 1000
)

// A candidate is an overload, and how the arguments of a call fit it.
type candidate struct {
	fn     *value
	params []*value
	fits   []fit
}

// choose returns the overloads that a call may mean, and whether that is one function.
func (r *Resolver) choose(overloads []*value, s site) (chosen []*value, sure bool) {
	if len(overloads) < 2 || s.file == nil {
		return overloads, r.allSame(overloads)
	}
	counted := slices.DeleteFunc(slices.Clone(overloads), func(fn *value) bool { return !r.takes(fn, s) })
	if len(counted) == 0 {
		return overloads, r.allSame(overloads)
	}
	if r.allSame(counted) && counted[0].def.File.rules.Overloads || len(counted) == 1 {
		return counted, true
	}
	counted = r.takingConstants(counted, s)
	var fitting []candidate
	for _, fn := range counted {
		c := r.tryOverload(fn, s)
		if !slices.ContainsFunc(c.fits, func(f fit) bool { return f.certainty == no }) {
			fitting = append(fitting, c)
		}
		// Where overloads are only signatures of one function, the first that fits is the one.
		isSure := !slices.ContainsFunc(c.fits, func(f fit) bool { return f.certainty != yes })
		if isSure && !fn.def.File.rules.Overloads && !fn.def.implementsBlock() {
			break
		}
	}
	if len(fitting) == 0 {
		return counted, r.allSame(counted)
	}
	for _, c := range fitting {
		beaten := func(other candidate) bool { return r.beats(other, c) && !r.beats(c, other) }
		if !c.fn.def.File.rules.Overloads && !c.fn.def.implementsBlock() || !slices.ContainsFunc(fitting, beaten) {
			chosen = append(chosen, c.fn)
		}
	}
	return chosen, r.allSame(chosen)
}

// takingConstants keeps the overloads that take the very class of each argument
// that is a constant of a class outside the tree, if any do.
func (r *Resolver) takingConstants(overloads []*value, s site) []*value {
	for place, arg := range s.args {
		e := &s.file.Exprs[arg]
		if e.Op != scopes.Member || strings.ToUpper(e.Name) != e.Name || !r.valueOf(s.file, arg).is(module) {
			continue
		}
		class := r.typeOf(s.file, e.X)
		kept := slices.DeleteFunc(slices.Clone(overloads), func(fn *value) bool {
			return !r.sameClass(class, r.paramType(r.paramsOf(fn), place))
		})
		if len(kept) > 0 {
			overloads = kept
		}
	}
	return overloads
}

func (r *Resolver) allSame(functions []*value) bool {
	return !slices.ContainsFunc(functions, func(fn *value) bool { return !r.Same(fn.def, functions[0].def) })
}

// takes reports whether a function takes the number of arguments that a call has.
func (r *Resolver) takes(fn *value, s site) bool {
	if slices.ContainsFunc(s.args, func(arg scopes.ExprID) bool { return s.file.Exprs[arg].Op == scopes.Spread }) {
		return true
	}
	least, most := 0, 0
	for _, param := range r.paramsOf(fn) {
		switch {
		case param.Is(scopes.Variadic | scopes.Keywords):
			most += len(s.args)
		case param.Is(scopes.Optional):
			most++
		default:
			least++
			most++
		}
	}
	return least <= len(s.args) && len(s.args) <= most
}

func (r *Resolver) tryOverload(fn *value, s site) candidate {
	c := candidate{fn: fn}
	params := r.paramsOf(fn)
	isVariadic := len(params) > 0 && params[len(params)-1].Is(scopes.Variadic)
	for written, arg := range r.pairs(fn, s) {
		param, v := r.substitute(written, fn.env), r.valueOf(s.file, arg)
		f := r.fitOf(v, param, fn.def.File)
		if isVariadic && len(s.args) == len(params) && len(c.fits) == len(params)-1 && f.certainty != yes {
			// The rest may be passed as one list.
			list := r.substitute(r.declValue(params[len(params)-1]), fn.env)
			whole := r.fitOf(v, list, fn.def.File)
			if whole.certainty > f.certainty {
				param, f = list, whole
			}
		}
		c.params, c.fits = append(c.params, param), append(c.fits, f)
	}
	// The last fit stands for the call as a whole.
	whole := fit{certainty: yes}
	if isVariadic {
		whole.cost = costOfVariadics
	}
	c.params, c.fits = append(c.params, nil), append(c.fits, whole)
	return c
}

// beats reports whether an overload is sure to be at least as good as another.
func (r *Resolver) beats(a, b candidate) bool {
	if len(a.fits) != len(b.fits) {
		return false
	}
	last := len(a.fits) - 1
	sparesVariadics := a.fits[last].cost < b.fits[last].cost
	for i, own := range a.fits {
		other := b.fits[i]
		switch {
		case i < last && r.sameType(a.params[i], b.params[i]) == yes:
		case own.certainty != yes:
			return false
		case sparesVariadics:
		case other.certainty == maybe && own.cost < costOfNull && b.params[i] != nil && !b.params[i].isPending():
			// The other type would have to lie between the argument's and one that it is known to have.
		case own.cost > 0 && (other.certainty != yes || own.cost > other.cost):
			return false
		}
	}
	return true
}

// fitOf says how a value suits a parameter of a function in f.
func (r *Resolver) fitOf(v, param *value, f *File) fit {
	if v == nil || param == nil || !r.enter() {
		return fit{certainty: maybe}
	}
	defer r.leave()
	switch {
	case v.kind == union:
		worst := fit{certainty: yes}
		for _, choice := range v.args {
			next := r.fitOf(choice, param, f)
			if next.certainty != yes && !f.rules.Overloads {
				next.certainty = maybe
			}
			worst = fit{min(worst.certainty, next.certainty), max(worst.cost, next.cost)}
		}
		return worst
	case param.kind == union:
		best := fit{}
		for _, choice := range param.args {
			next := r.fitOf(v, choice, f)
			if next.certainty > best.certainty {
				best = next
			}
		}
		return best
	case param.kind == parameter:
		if v.kind == parameter && v.def == param.def {
			return fit{certainty: yes}
		}
		bounds := r.boundsOf(param.def)
		if len(bounds) > 0 {
			return r.fitOf(v, bounds[0], f)
		}
		return r.fitOfRoot(v)
	case param.kind == instance && r.isRoot(param.def):
		return r.fitOfRoot(v)
	case v.kind == nothing:
		if r.has(param, scopes.RolePrimitive) && !f.rules.Pointers {
			return fit{}
		}
		return fit{yes, costOfNull}
	case v.kind == parameter:
		bounds := r.boundsOf(v.def)
		if len(bounds) == 1 {
			return r.fitOf(bounds[0], param, f)
		}
		return fit{certainty: maybe}
	case v.kind == function || v.kind == overloaded:
		return r.fitOfFunction(v, param)
	case param.kind == function && r.has(v, scopes.RoleFinal):
		return fit{}
	}
	return r.fitOfInstance(v, param, f)
}

func (r *Resolver) has(v *value, role string) bool {
	return v.is(instance) && v.def.File.isPrelude && len(r.roleOf(v, role)) > 0
}

func (r *Resolver) isRoot(class Def) bool {
	return class.File.isPrelude && r.viewAs(r.builtin(class.File, rootClass), class) != nil
}

func (r *Resolver) fitOfRoot(v *value) fit {
	switch {
	case r.has(v, scopes.RolePrimitive):
		return fit{yes, costOfBoxing + costOfRoot}
	case v.kind == function || v.kind == overloaded:
		return fit{certainty: maybe}
	}
	return fit{yes, costOfRoot}
}

func (r *Resolver) fitOfFunction(v, param *value) fit {
	wanted := r.signatureOf(param)
	switch {
	case wanted == nil && param.is(instance) && r.takesNoFunction(param):
		return fit{}
	case wanted != nil && v.kind == function && v.def.Is(scopes.Lambda) && v.def.File.rules.Overloads:
		params := r.paramsOf(v)
		if len(params) == 1 && params[0].Is(scopes.Optional) && len(r.paramsOf(wanted)) == 0 {
			return fit{yes, 1} // its parameter is implicit
		}
		if len(r.paramsOf(wanted)) != len(r.paramsOf(v)) {
			return fit{}
		}
		return fit{yes, 1}
	}
	return fit{certainty: maybe}
}

// takesNoFunction reports whether a type that has no signature is sure not to be made from a function.
func (r *Resolver) takesNoFunction(t *value) bool {
	rules := t.def.File.rules
	return r.has(t, scopes.RoleFinal) || rules.Overloads && !rules.Pointers && !t.def.Is(scopes.Interface)
}

func (r *Resolver) fitOfInstance(v, param *value, f *File) fit {
	if !v.is(instance) && !v.is(foreign) || !param.is(instance) && !param.is(foreign) || mayBeRenamed(v, param) {
		return fit{certainty: maybe}
	}
	if distance, ok := r.distance(v, param); ok {
		if len(v.args) == 1 && len(param.args) == 1 && r.has(v, scopes.RoleFinal) && r.has(v, scopes.RoleElement) {
			return r.fitOf(v.args[0], param.args[0], f) // an array
		}
		return fit{yes, distance}
	}
	if r.has(v, scopes.RoleConverts) {
		if distance, ok := r.distance(r.step(v, scopes.RoleConverts), param); ok {
			return fit{yes, costOfBoxing + distance}
		}
	}
	areOutside := !param.def.InTree() && !v.def.InTree()
	isNominal := f.rules.Overloads || f.rules.NeedsReceiver
	switch {
	case r.has(v, scopes.RoleFinal) && r.has(param, scopes.RoleFinal) && !f.rules.Pointers:
		return fit{}
	case !isNominal:
		return fit{certainty: maybe}
	case f.rules.Pointers && (r.mayConvertTo(param) || !param.is(instance) || areOutside):
		return fit{certainty: maybe} // it may be converted implicitly
	case r.has(v, scopes.RoleFinal) && !param.is(foreign) || r.has(param, scopes.RoleFinal):
		return fit{}
	case v.is(foreign) || !v.def.InTree():
		// What is outside the tree cannot extend what is in it.
		if param.is(instance) && param.def.InTree() || v.is(instance) && param.is(instance) {
			return fit{}
		}
		return fit{certainty: maybe}
	}
	for _, super := range r.lineage(v.def) {
		if super == nil || !super.def.InTree() && !param.def.InTree() && (super.is(foreign) || param.is(foreign)) {
			return fit{certainty: maybe}
		}
	}
	return fit{}
}

// mayConvertTo reports whether a class has a constructor that takes one argument.
func (r *Resolver) mayConvertTo(t *value) bool {
	one := site{file: t.def.File, args: []scopes.ExprID{0}}
	return t.is(instance) && slices.ContainsFunc(r.callables(staticOf(t)), func(fn *value) bool { return r.takes(fn, one) })
}

// distance returns how far among a value's supertypes a type is.
func (r *Resolver) distance(v, t *value) (int, bool) {
	if r.sameClass(v, t) {
		return 0, true
	}
	if !v.is(instance) {
		return 0, false
	}
	i := slices.IndexFunc(r.lineage(v.def), func(super *value) bool { return r.sameClass(super, t) })
	return i + 1, i >= 0
}
