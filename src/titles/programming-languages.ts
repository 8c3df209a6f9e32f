/** For each language: how a title names it, and the syntax, files and libraries that give it away in a post. */
const LANGUAGES: { name: RegExp; signs: RegExp }[] = [
  {
    name: /\bjava\b/i,
    signs:
      /java(?!script)|System\.(?:out|err)|@Override|\b(?:public|private) (?:static )?(?:final |(?:void|boolean|String|int) [a-z])|\b(?:[Aa]ndroid|[Ss]pring|[Mm]aven|[Hh]ibernate|ArrayList|J[DR][KE]|JVM|throws)\b/,
  },
  {
    name: /\bpython/i,
    signs:
      /\bdef \w+\(.*\):|^[ \t]*(?:from [\w.]+ import|import [\w.]+(?: as \w+)?[ \t]*$|(?:for \w.* in|elif|with) .*:[ \t]*$|>>> )|Traceback|\.py\b|\b(?:np|pd|plt|df)[.[]|__\w+__|\b(?:pandas|numpy|[Dd]jango|[Ff]lask|pip|nltk|NLTK)\b/m,
  },
  {
    name: /\b(?:javascript|js|node\.?js)\b/i,
    signs:
      /\bfunction ?\w* ?\((?!\$)|console\.|\b(?:document|window)\.|\$\(|\b(?:const|let) [\w{[]|<script|\brequire\(|js\b|\b(?:j[Qq]uery|npm|[Rr]eact|[Aa]ngular|[Vv]ue|[Nn]ode)\b/,
  },
  {
    name: /\btypescript\b/i,
    signs: /\.tsx?\b|\bts(?:c|config)\b|\bTS\d*\b|\w: (?:string|number|boolean|any)\b|\b[Aa]ngular\b/,
  },
  {
    name: /\bc#/i,
    signs:
      /\busing System|Console\.|\bget; |\.cs\b|\.NET\b|\b(?:public|private) (?:\w+ )*[\w<>]+ [A-Z]\w*\(|\.To(?:String|List)\(|\bforeach ?\(\w+ \w+ in\b|\b(?:IEnumerable|LINQ|WPF|Unity)\b/,
  },
  {
    name: /\bc\+\+/i,
    signs:
      /std::|\bc(?:out|in|err) ?[<>]|\btemplate ?<|\.[ch]pp\b|g\+\+|#include ?<\w+>|\b(?:public|private):|\w::\w+\(.*\)\s*\{/,
  },
  {
    name: /\bC\b(?![#+-])|\bin c\b(?![#+-])/,
    signs:
      /#(?:include|define)|\b(?:[sf]?printf|scanf|malloc|sizeof|typedef|gcc)\b|\bstruct \w|\b(?:char|int|void) ?\*|\bint main|\.c\b/,
  },
  {
    name: /\bphp\b/i,
    signs: /<\?|\$\w+ ?(?:->|=|\[)|\$_[A-Z]|php\b|\b(?:[Ll]aravel|[Ss]ymfony|[Ww]ord[Pp]ress)\b/,
  },
  {
    name: /\bruby\b/i,
    signs:
      /\.e?rb\b|^[ \t]*end[ \t]*$|\bdo \||\{ ?\||:\w+ ?=>|\b(?:[Rr]ails|gems?|Gemfile|puts|nil\?|irb)\b/m,
  },
  {
    name: /\bgolang\b|\bin go\b/i,
    signs: /\bfunc [\w(]|:=|\bfmt\.|\.go\b|\bpackage main|\bgoroutine|\bGo\b|\bstruct ?\{/,
  },
  { name: /\brust\b/i, signs: /\bfn \w|\blet mut\b|\.rs\b|\w!\(|\b(?:cargo|rustc|impl)\b/ },
  {
    name: /\bswift\b/i,
    signs: /\bfunc \w.*(?:->|\w: [A-Z])|\b(?:guard|if) let\b|\bUI[A-Z]\w|\b(?:iOS|Xcode)\b/,
  },
  { name: /\bkotlin\b/i, signs: /\bfun \w|\bval \w|\.kts?\b/ },
  { name: /\bscala\b/i, signs: /\bval \w|\bcase class\b|\bsbt\b/ },
  { name: /\bperl\b/i, signs: /\bmy [$@%]|\buse strict;|\.p[lm]\b/ },
  { name: /\bin R\b/, signs: /\w <- |\blibrary\(|\bdata\.frame\b/ },
];

/**
 * Tells whether a title names a language that the post neither names nor shows. The model often adds one, and guesses
 * when it cannot tell.
 */
export function guessesLanguage(post: string): (title: string) => boolean {
  const start = post.slice(0, 20_000).replace(/^(.{300}).+$/gm, '$1');
  const absent = LANGUAGES.filter(({ name, signs }) => !name.test(post) && !signs.test(start));
  return (title) => absent.some(({ name }) => name.test(title));
}
