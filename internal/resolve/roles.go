package resolve

import "github.com/sigrep/sigrep/internal/syntax/scopes"

// roleOf returns the declarations of the member of a value that has a role.
func (r *Resolver) roleOf(v *value, role string) []Meaning {
	return r.implicitMember(v, role, scopes.Anything)
}

// step returns what the member with a role gives, or its result if it is a function.
func (r *Resolver) step(v *value, role string) *value {
	switch {
	case v == nil || v.kind == nothing:
		return v
	case v.kind == union:
		return r.each(v, func(choice *value) *value { return r.step(choice, role) })
	case v.kind == tuple && (role == scopes.RoleElement || role == scopes.RoleIndex):
		return either(v.args...)
	case v.kind == tuple && role == roleAll:
		items := make([]*value, len(v.args))
		for i, item := range v.args {
			items[i] = r.step(item, scopes.RoleAwait)
		}
		return tupleOf(v.from, items)
	case role == scopes.RoleCall:
		return r.apply(v, site{})
	case v.kind == function && (role == roleKey || role == scopes.RoleElement):
		return r.yielded(v, role)
	}
	found := r.roleOf(v, role)
	if len(found) > 0 {
		return r.resultOfRole(found)
	}
	switch role {
	case scopes.RoleIndex:
		if v.def.Is(scopes.Literal) && v.kind == instance {
			return r.anyField(v)
		}
	case scopes.RoleElement:
		iterator := r.resultOfRole(r.roleOf(v, scopes.RoleIterate))
		return r.resultOfRole(r.roleOf(iterator, role))
	case scopes.RoleAwait, scopes.RoleYield, scopes.RoleArrow, roleGet:
		if v.kind != foreign || len(v.args) == 0 || role == roleGet {
			return v
		}
	}
	return nil
}

// Further roles.
const (
	roleGet = "_get_" // the member of a field's value that is read in its place
	roleKey = "_key_" // the first of two things that a loop takes
	roleAll = "_all_" // a list with each of its items awaited
	roleTry = "_try_" // what is in a result that did not fail
	// roleExpected marks an interface whose functions are those of the type that is expected of their result.
	roleExpected = "_expected_"
	// roleFields marks a class whose fields are also taken by place or by key.
	roleFields = "_fields_"
)

// yielded returns what a loop takes from a function that passes its items to a callback.
func (r *Resolver) yielded(fn *value, role string) *value {
	callback := r.signatureOf(r.substitute(r.paramType(r.paramsOf(fn), 0), fn.env))
	if callback == nil {
		return nil
	}
	place := 1
	if role == roleKey {
		place = 0
	}
	return r.substitute(r.paramType(r.paramsOf(callback), place), callback.env)
}

func (r *Resolver) resultOfRole(found []Meaning) *value {
	if len(found) == 0 {
		return nil
	}
	v := r.valueOfMeanings(found)
	if found[0].Def.kind() == scopes.Function {
		return r.apply(v, site{})
	}
	return v
}

// each returns the union of what a function gives for each choice of a value.
func (r *Resolver) each(v *value, give func(*value) *value) *value {
	var results []*value
	for _, choice := range v.choices() {
		results = append(results, give(choice))
	}
	return either(results...)
}
