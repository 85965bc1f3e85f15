import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.io.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.*;
import java.util.regex.*;
import javax.lang.model.element.*;
import javax.lang.model.type.*;
import javax.lang.model.util.*;
import javax.tools.*;

/** Reads the paths of Java files, and prints what javac knows of them as the JSON of an index. */
class Index extends TreePathScanner<Void, Void> {
  private final Trees trees;
  private final Types types;
  private final Elements elements;
  private final List<String> definitions = new ArrayList<>();
  private final List<String> references = new ArrayList<>();
  private final Map<Element, Integer> ids = new HashMap<>();
  private final List<TypeElement> classes = new ArrayList<>();
  private final Map<Element, String> declared = new LinkedHashMap<>();
  private CompilationUnitTree unit;
  private String text;

  Index(JavacTask task) {
    trees = Trees.instance(task);
    types = task.getTypes();
    elements = task.getElements();
  }

  public static void main(String[] arguments) throws IOException {
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    List<String> paths =
        new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8))
            .lines()
            .filter(path -> !path.endsWith("module-info.java"))
            .toList();
    var files = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8).getJavaFileObjectsFromStrings(paths);
    List<String> flags = List.of("-proc:none", "-XDshould-stop.ifError=FLOW", "-Xmaxerrs", "1000000");
    JavacTask task = (JavacTask) compiler.getTask(null, null, diagnostic -> {}, flags, null, files);
    var units = task.parse();
    task.analyze();
    Index index = new Index(task);
    for (CompilationUnitTree unit : units) {
      index.unit = unit;
      index.text = unit.getSourceFile().getCharContent(true).toString();
      index.scan(unit, null);
    }
    index.print();
  }

  private void print() {
    declared.forEach(
        (element, fields) -> {
          StringJoiner supers = new StringJoiner(",");
          for (Element above : supersOf(element)) {
            supers.add("\"" + idOf(above) + "\"");
          }
          definitions.add("{" + fields + ",\"Supers\":[" + supers + "]}");
        });
    String json = "{\"Definitions\":[%s],\"References\":[%s]}";
    PrintStream out = new PrintStream(System.out, true, StandardCharsets.UTF_8);
    out.println(json.formatted(String.join(",", definitions), String.join(",", references)));
  }

  private int idOf(Element element) {
    return ids.computeIfAbsent(element, unused -> ids.size());
  }

  private Set<TypeElement> supertypesOf(TypeElement type) {
    Set<TypeElement> all = new LinkedHashSet<>();
    for (TypeMirror direct : types.directSupertypes(type.asType())) {
      if (types.asElement(direct) instanceof TypeElement above && all.add(above)) {
        all.addAll(supertypesOf(above));
      }
    }
    return all;
  }

  /** Returns a type's supertypes, or what a method overrides in its own class or in one that inherits it. */
  private Set<? extends Element> supersOf(Element element) {
    if (element instanceof TypeElement type) {
      return supertypesOf(type);
    }
    Set<Element> overridden = new LinkedHashSet<>();
    Element owner = element.getEnclosingElement();
    for (TypeElement heir : classes) {
      if (heir != owner && !types.isSubtype(types.erasure(heir.asType()), types.erasure(owner.asType()))) {
        continue;
      }
      for (TypeElement above : supertypesOf(heir)) {
        for (ExecutableElement other : ElementFilter.methodsIn(above.getEnclosedElements())) {
          if (elements.overrides((ExecutableElement) element, other, heir)) {
            overridden.add(other);
          }
        }
      }
    }
    return overridden;
  }

  private String placeOf(long offset) {
    Path path = Path.of("").toAbsolutePath().relativize(Path.of(unit.getSourceFile().toUri()));
    return "\"Path\":\"%s\",\"Line\":%d".formatted(path, unit.getLineMap().getLineNumber(offset));
  }

  private long endOf(Tree tree) {
    return trees.getSourcePositions().getEndPosition(unit, tree);
  }

  /** Records the definition at the current node. Its name is the first match of a regex after an offset. */
  private void declare(Tree tree, String kind, CharSequence name, long after, String regex) {
    Element element = trees.getElement(getCurrentPath());
    if (element == null) {
      return;
    }
    long start = Math.max(after, trees.getSourcePositions().getStartPosition(unit, tree));
    Matcher found = Pattern.compile(regex).matcher(text);
    long offset = !name.isEmpty() && found.find((int) start) ? found.end() - 1 : start;
    String fields = "\"ID\":\"%d\",\"Kind\":\"%s\",\"Name\":\"%s\",\"Unjudged\":%b,%s";
    declared.put(element, fields.formatted(idOf(element), kind, name, name.isEmpty(), placeOf(offset)));
  }

  @Override
  public Void visitClass(ClassTree tree, Void unused) {
    if (trees.getElement(getCurrentPath()) instanceof TypeElement type) {
      classes.add(type);
    }
    String name = tree.getSimpleName().toString();
    declare(tree, "type", name, endOf(tree.getModifiers()), "\\b" + Pattern.quote(name) + "\\b");
    return super.visitClass(tree, unused);
  }

  @Override
  public Void visitMethod(MethodTree tree, Void unused) {
    if (tree.getReturnType() != null) {
      // Java has no functions, so its static methods stand in for them.
      String kind = tree.getModifiers().getFlags().contains(Modifier.STATIC) ? "function" : "method";
      declare(tree, kind, tree.getName(), endOf(tree.getReturnType()), Pattern.quote(tree.getName().toString()));
    } else if (endOf(tree) >= 0 && trees.getElement(getCurrentPath()) instanceof ExecutableElement constructor) {
      // A constructor spells its class's name, which is no use of the class and no namesake either.
      Element owner = constructor.getEnclosingElement();
      long start = Math.max(endOf(tree.getModifiers()), trees.getSourcePositions().getStartPosition(unit, tree));
      String place = placeOf(text.indexOf(owner.getSimpleName().toString(), (int) start));
      references.add("{\"Target\":\"perhaps %d\",%s}".formatted(idOf(owner), place));
    }
    return super.visitMethod(tree, unused);
  }

  /** Records a node that ends in a name. */
  private void refer(Tree tree, Name name) {
    long end = endOf(tree);
    // What the compiler adds has no place in the text.
    if (end < name.length() || !text.startsWith(name.toString(), (int) end - name.length())) {
      return;
    }
    Element element = trees.getElement(getCurrentPath());
    boolean bound = element != null && element.asType().getKind() != TypeKind.ERROR && !hasUntypedArgument(tree);
    String target = bound ? String.valueOf(idOf(element)) : "";
    references.add("{\"Name\":\"%s\",\"Target\":\"%s\",%s}".formatted(name, target, placeOf(end - 1)));
  }

  /** With an argument of unknown type, the overload that javac settles on is a guess. */
  private boolean hasUntypedArgument(Tree callee) {
    TreePath parent = getCurrentPath().getParentPath();
    if (!(parent.getLeaf() instanceof MethodInvocationTree call) || call.getMethodSelect() != callee) {
      return false;
    }
    return call.getArguments().stream()
        .map(argument -> trees.getTypeMirror(new TreePath(parent, argument)))
        .anyMatch(type -> type == null || type.getKind() == TypeKind.ERROR);
  }

  @Override
  public Void visitIdentifier(IdentifierTree tree, Void unused) {
    refer(tree, tree.getName());
    return null;
  }

  @Override
  public Void visitMemberSelect(MemberSelectTree tree, Void unused) {
    refer(tree, tree.getIdentifier());
    return super.visitMemberSelect(tree, unused);
  }

  @Override
  public Void visitMemberReference(MemberReferenceTree tree, Void unused) {
    refer(tree, tree.getName());
    return super.visitMemberReference(tree, unused);
  }
}
