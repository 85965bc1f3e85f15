// Which nodes of each grammar define a type or a function, and which call one.
import type Parser from "tree-sitter";

type Node = Parser.SyntaxNode;
type Found = Node | null | undefined;
/** Gives the name that a node defines or calls, if it does. */
type Rule = (node: Node) => Found;

export type Grammar = {
  module: string;
  defines: Record<string, Rule>;
  calls: Record<string, Rule>;
  /** Gives the node with which a definition ends, where that is not the definition's own. */
  endOf?: Rule;
};

const field = (name: string) => (node: Node) => node.childForFieldName(name);
const child = (type: string) => (node: Node) => node.children.find((c) => c.type === type);
const each = (types: string, rule: Rule) => Object.fromEntries(types.split(/\s+/).map((type) => [type, rule]));
const isName = (node: Node) => /identifier$|^word$/.test(node.type) && node.namedChildCount === 0;

/** Gives the last name of a.b.c or a.b<T>, and nothing for a value such as f() or a[0]. */
function lastName(node: Found): Found {
  if (!node || isName(node)) {
    return node;
  }
  if (/^generic_(name|function|type)$|^applied_constructor_type$/.test(node.type)) {
    return lastName(node.firstNamedChild);
  }
  if (node.type === "user_type") {
    return node.namedChildren.findLast(isName);
  }
  const isPath = /access|binding|qualified|navigation|field_expression|index_expression|stable_type|^dot$/;
  // Swift's grammar hangs the arguments of "a + f()" and "try f()" on the whole operation.
  const isOperation = /^(prefix|additive|multiplicative|comparison|equality|conjunction|disjunction|infix|range)_/;
  const isOther = /^(try|await|nil_coalescing|bitwise|ternary|open_start_range)_/;
  const endsInName = isPath.test(node.type) || isOperation.test(node.type) || isOther.test(node.type);
  return endsInName && !/element|bracket/.test(node.type) ? lastName(node.lastNamedChild) : undefined;
}

const named: Rule = (node) => lastName(node.childForFieldName("name"));
const callee: Rule = (node) => lastName(node.childForFieldName("function"));

function declared(node: Found): Found {
  if (!node || isName(node)) {
    return node;
  }
  return declared(
    node.childForFieldName("declarator") ?? node.namedChildren.findLast((c) => /decl|ident/.test(c.type)),
  );
}

function dartCallee(node: Node): Found {
  const before = node.parent?.type === "selector" ? node.parent.previousNamedSibling : node.previousNamedSibling;
  if (!before || isName(before)) {
    return before;
  }
  return /^[?.]*\w+$/.test(before.text) ? before.descendantsOfType("identifier").at(-1) : undefined;
}

const elixirDefiners = /^def(p|delegate|module|protocol|macrop?|guardp?|impl|struct|exception|overridable)?$/;
const elixirForms = /^(alias|import|require|use|case|cond|for|if|unless|with|try|receive|quote)$/;

function elixirHead(node: Node): Found {
  const head = child("arguments")(node)?.firstNamedChild;
  return head?.type === "binary_operator" ? head.childForFieldName("left") : head;
}

/** Reports whether a node is, or is in, a function's head or an attribute that holds types. */
function isElixirDeclaration(node: Node): boolean {
  for (let outer: Node | null = node; outer; outer = outer.parent) {
    if (outer.type === "unary_operator" && /^@(spec|typep?|opaque|callback|macrocallback)\b/.test(outer.text)) {
      return true;
    }
    if (outer.type === "call" && /^def/.test(outer.firstChild?.text ?? "") && elixirHead(outer)?.id === node.id) {
      return true;
    }
  }
  return node.parent?.type === "unary_operator" && node.parent.firstChild?.type === "@";
}

export const grammars: Record<string, Grammar> = {
  "c#": {
    module: "tree-sitter-c-sharp",
    defines: each(
      `class_declaration struct_declaration record_declaration interface_declaration enum_declaration
      delegate_declaration method_declaration constructor_declaration local_function_statement destructor_declaration`,
      named,
    ),
    calls: {
      invocation_expression: callee,
      object_creation_expression: (node) => {
        const type = node.childForFieldName("type");
        return type?.type === "predefined_type" ? type : lastName(type);
      },
      constructor_initializer: (node) => node.child(1),
      primary_constructor_base_type: (node) => lastName(node.childForFieldName("type")),
      base_list: (node) => lastName(child("argument_list")(node)?.previousNamedSibling),
    },
  },
  swift: {
    module: "tree-sitter-swift",
    defines: {
      ...each("protocol_declaration typealias_declaration associatedtype_declaration", named),
      ...each("function_declaration protocol_function_declaration", field("name")),
      class_declaration: (node) => (child("extension")(node) ? undefined : named(node)),
      init_declaration: child("init"),
      deinit_declaration: child("deinit"),
    },
    calls: {
      call_expression: (node) => {
        const name = node.lastChild?.text.startsWith("[") ? undefined : lastName(node.firstNamedChild);
        return name?.text === "defer" ? undefined : name;
      },
      constructor_expression: (node) => lastName(node.firstNamedChild),
      macro_invocation: (node) => node.firstNamedChild,
    },
  },
  dart: {
    module: "@sengac/tree-sitter-dart",
    defines: {
      ...each("class_definition enum_declaration extension_declaration extension_type_declaration", named),
      ...each("function_signature setter_signature", named),
      ...each(
        `constructor_signature constant_constructor_signature factory_constructor_signature
        redirecting_factory_constructor_signature`,
        (node) => child("formal_parameter_list")(node)?.previousNamedSibling ?? node.namedChildren.find(isName),
      ),
      mixin_declaration: child("identifier"),
      type_alias: child("type_identifier"),
    },
    endOf: (node) => {
      const head = /^(method_signature|declaration)$/.test(node.parent?.type ?? "") ? node.parent : node;
      return head?.nextNamedSibling?.type === "function_body" ? head.nextNamedSibling : head;
    },
    calls: {
      argument_part: dartCallee,
      ...each("new_expression const_object_expression constructor_invocation", (node) =>
        node.namedChildren.findLast(isName),
      ),
    },
  },
  scala: {
    module: "tree-sitter-scala",
    defines: each(
      `class_definition object_definition trait_definition enum_definition type_definition
      function_definition function_declaration`,
      field("name"),
    ),
    endOf: (node) => {
      // An indented block takes the comments after it for its own.
      let last = node;
      while (last.childCount > 0) {
        last = last.children.findLast((c) => !c.type.includes("comment")) ?? last.children[0] ?? last;
      }
      return last;
    },
    calls: { call_expression: callee, instance_expression: (node) => lastName(node.firstNamedChild) },
  },
  "objective-c": {
    module: "tree-sitter-objc",
    defines: {
      ...each("class_interface class_implementation", (node) =>
        child("(")(node) ? undefined : child("identifier")(node),
      ),
      ...each("protocol_declaration method_declaration method_definition", child("identifier")),
      ...each("function_definition type_definition", (node) => declared(node.childForFieldName("declarator"))),
      function_declarator: (node) => (node.parent?.type === "declaration" ? lastName(node.firstChild) : undefined),
    },
    calls: { call_expression: callee, message_expression: field("method") },
  },
  lua: {
    module: "@tree-sitter-grammars/tree-sitter-lua",
    defines: {
      function_declaration: named,
      function_definition: (node) => {
        const holder = node.parent?.type === "field" ? node.parent : node.parent?.previousNamedSibling;
        return holder && /^(field|variable_list)$/.test(holder.type) && !holder.text.startsWith("[")
          ? named(holder)
          : undefined;
      },
    },
    calls: { function_call: (node) => (named(node)?.text === "require" ? undefined : named(node)) },
  },
  shell: {
    module: "tree-sitter-bash",
    defines: { function_definition: named },
    calls: {
      command_name: (node) => (/^(source|\.|load)$/.test(node.text) ? undefined : lastName(node.firstChild)),
      unset_command: (node) => node.firstChild,
    },
  },
  elixir: {
    module: "tree-sitter-elixir",
    defines: {
      call: (node) => {
        const head = /^def(p|delegate|protocol)?$/.test(node.firstChild?.text ?? "") ? elixirHead(node) : undefined;
        const name = head?.type === "call" ? head.firstChild : head;
        return /^unquote\b/.test(name?.text ?? "") ? undefined : name;
      },
      unary_operator: (node) => {
        const attribute = /^@(typep?|opaque|callback|macrocallback)\b/.test(node.text) ? node.lastChild : undefined;
        return attribute?.lastChild?.descendantsOfType("identifier")[0];
      },
    },
    calls: {
      call: (node) => {
        const target = node.childForFieldName("target");
        const name = lastName(target);
        const isField = target?.type === "dot" && !child("arguments")(node) && !/^[A-Z:]/.test(target.text);
        const isForm =
          target?.type !== "dot" && (elixirDefiners.test(name?.text ?? "") || elixirForms.test(name?.text ?? ""));
        return isField || isForm || isElixirDeclaration(node) ? undefined : name;
      },
      binary_operator: (node) =>
        node.child(1)?.type === "|>" && node.lastChild && isName(node.lastChild) ? node.lastChild : undefined,
    },
  },
  zig: {
    module: "@tree-sitter-grammars/tree-sitter-zig",
    defines: {
      function_declaration: named,
      variable_declaration: (node) =>
        /^(struct|enum|union|opaque|error_set)_declaration$/.test(node.lastNamedChild?.type ?? "")
          ? child("identifier")(node)
          : undefined,
    },
    calls: {
      call_expression: callee,
      builtin_function: (node) => (node.firstChild?.text === "@import" ? undefined : node.firstChild),
    },
  },
  hcl: {
    module: "@tree-sitter-grammars/tree-sitter-hcl",
    defines: {
      block: (node) => {
        const isListed = node.parent?.parent?.type === "config_file";
        const isValue = /^(locals|variable|output|module)$/.test(node.firstChild?.text ?? "");
        return isListed && !isValue ? child("block_start")(node)?.previousNamedSibling : undefined;
      },
    },
    calls: { function_call: child("identifier") },
  },
};
