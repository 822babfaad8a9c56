// isl's objects, PolyLib matrices, its YAML dialect and iscc scripts.
// What isl decides from context is left to the checker: which names are declared, where a matrix row ends, and which
// keys a YAML mapping has. Blocks nest by their columns, which src/scanner.c follows.

const PREC = { exists: 1, implies: 2, or: 3, and: 4, not: 5 };

const COMPARATORS = ['=', '!=', '<', '<=', '>', '>=', '<<', '<<=', '>>', '>>='];
const SCRIPT_PREFIXES = [
  'aff', 'card', 'coalesce', 'coefficients', 'solutions', 'deltas', 'deltas_map', 'dom', 'domain', 'domain_map', 'ran',
  'range', 'range_map', 'identity', 'lattice_width', 'lb', 'ub', 'lexmin', 'lexmax', 'lift', 'map', 'params',
  'parse_file', 'poly', 'lpoly', 'upoly', 'pow', 'sample', 'scan', 'sum', 'unwrap', 'wrap', 'zip',
];
const SCRIPT_INFIXES = [
  '+', '-', '*', '.', '%', '@', '->', '=', '==', '<', '<=', '>', '>=', '<<', '<<=', '>>', '>>=', 'after', 'before',
  'cross', 'cross_range',
];

const separated = (separator, rule) => seq(rule, repeat(seq(separator, rule)));
const keyword = word => alias(new RegExp(word, 'i'), word);
const infix = (left, operator, right = left) =>
  seq(field('left', left), field('operator', operator), field('right', right));
const binary = rule => alias(rule, sym('binary'));
const extreme = $ => alias($._extreme_name, $.function_name);
const parameters = $ => optional(seq(field('parameters', alias($._parameters, $.tuple)), '->'));
const tupleName = $ => optional(field('name', choice($.identifier, alias($._keyword_name, $.identifier))));
const tupleBody = $ =>
  seq('[', optional(choice(seq($.tuple, '->', $.tuple), separated(choice(',', seq(']', '[')), $._element))), ']');
const connectives = ($, left) => choice(
  prec.left(PREC.and, infix(left, $._and, $._formula)),
  prec.left(PREC.or, infix(left, $._or, $._formula)),
  prec.left(PREC.implies, infix(left, keyword('implies'), $._formula)),
);
const comparisons = ($, first) => prec.right(seq(first, repeat1(seq(field('operator', choice(...COMPARATORS)), $._side))));
const branches = $ => seq('?', $._branch, ':', $._branch);
const guard = $ => seq(':', choice($._condition, $._guard));

// The rule `name`: a formula that starts with `first`.
const formulaFrom = (name, first) => ({
  [name]: $ => choice(first($), alias($[`${name}_connective`], $.connective)),
  [`${name}_connective`]: $ => connectives($, $[name]),
});

// The rule `name`: a factor that starts with `first`. It takes one `% n`, or, in this order, `* n`, `/ n` and `// n`.
const factorFrom = (name, first) => {
  const [remainder, floored, divided, division, multiplied, product] =
    ['remainder', 'floored', 'divided', 'division', 'multiplied', 'product'].map(part => `${name}_${part}`);
  return {
    [name]: $ => prec.right(choice($[divided], binary($[remainder]), binary($[floored]))),
    [remainder]: $ => infix(first($), choice('%', keyword('mod')), $._literal),
    [floored]: $ => infix($[divided], '//', $._literal),
    [divided]: $ => prec.right(choice($[multiplied], binary($[division]))),
    [division]: $ => infix($[multiplied], '/', $._literal),
    [multiplied]: $ => prec.right(choice(first($), binary($[product]))),
    [product]: $ => infix($[multiplied], '*', choice($._multiplier, alias($._negative_multiplier, $.negation))),
  };
};

module.exports = grammar({
  name: 'isl',

  extras: $ => [/\s|\\\r?\n/, $.comment],

  externals: $ => [$._open_value, $._open_item, $._close, $._recovering],

  word: $ => $.identifier,

  conflicts: $ => [
    [$.entry],
    [$.function_tuple, $._parameters],
    [$.value, $.power],
    [$.function_tuple, $.tuple],
    [$.tuple, $._parameters],
    [$.function_tuple, $.tuple, $._parameters],
    [$.function_tuple, $._yaml_value],
    [$.value, $._literal],
    [$.definition, $._atom],
    [$._atom, $._yaml_value],
    [$.value, $._term],
    [$.function_tuple, $.sequence],
    [$._base, $._key],
    [$.list, $._script_primary],
    [$.list, $.script_list],
    [$._datum, $._script_primary],
    [$.value, $._script_primary],
    [$.function_tuple, $._script_primary],
    [$.value, $._keyword_name],
  ],

  rules: {
    document: $ => optional(choice(
      repeat1($._datum),
      repeat1(choice($.entry, $.item)),
      $.mapping,
      $.sequence,
      repeat1($.statement),
      $._excerpt,
    )),

    // The checker also parses parts on their own, between backquotes, which no isl text has.
    _excerpt: $ => seq(
      choice(
        seq('`datum', choice($.object, $.multi_function, $.list)),
        seq('`object', $.object),
        seq('`multi_function', $.multi_function),
        seq('`piece', $.piece),
        seq('`tuple', $.tuple),
        seq('`values', $._values),
        seq('`formula', $._formula),
        seq('`expression', $._expression),
        seq('`statement', $.statement),
      ),
      '`',
    ),

    _datum: $ => choice($.object, $.multi_function, $.list, $.matrix, $.value, $.pip_option),

    pip_option: _ => choice('Maximize', 'Rational', 'Urs_parms', 'Urs_unknowns'),

    list: $ => seq('(', optional(separated(',', choice($.object, $.value, $.identifier))), ')'),

    matrix: $ => prec.right(seq(prec(1, seq($.number, $.number)), repeat(seq(optional('-'), $.number)))),

    value: $ => prec.right(seq(optional('-'), choice(seq($.number, optional(seq(choice('/', '^'), $.number))), $.special))),

    // Objects

    object: $ => seq(
      parameters($),
      '{',
      optional(seq('Sym', '=', field('parameters', alias($._symbols, $.tuple)))),
      optional(seq(separated(';', $.piece), optional(';'))),
      '}',
    ),

    _symbols: $ => seq('[', optional(separated(',', $.identifier)), ']'),

    piece: $ => seq(
      optional(seq(keyword('rat'), ':')),
      choice(
        $._constraints,
        seq(
          choice(
            field('domain', $.tuple),
            seq(field('domain', $.tuple), '->', choice(field('range', $.tuple), field('value', $._piece_value))),
            field('value', $._piece_value),
          ),
          optional($._constraints),
        ),
      ),
    ),

    _constraints: $ => seq(choice(':', '|'), optional(field('constraints', $._formula))),

    multi_function: $ => seq(
      parameters($),
      choice($.function_tuple, seq('(', $.multi_function, optional(seq(':', field('domain', $.object))), ')')),
    ),

    function_tuple: $ => seq(
      tupleName($),
      '[',
      optional(choice(separated(',', $.object), seq($.function_tuple, '->', $.function_tuple))),
      ']',
    ),

    // Tuples

    tuple: $ => seq(tupleName($), tupleBody($)),

    _parameters: $ => tupleBody($),

    _keyword_name: $ => choice($.function_name, extreme($), $.special, keyword('rat')),

    _element: $ => choice('*', $.definition, $._values),

    definition: $ => prec.dynamic(1, seq(field('name', $.identifier), '=', $._values)),

    _values: $ => choice($._expression, $._several),

    _several: $ => choice($._piecewise, $.slice, $.case, $.cases, alias($._upto, $.slice)),

    _piecewise: $ => choice($.conditional, $._grouped, alias($._grouped_conditional, $.conditional)),

    _case_value: $ => choice($._expression, $._piecewise),

    slice: $ => prec.right(seq(field('lower', $._case_value), ':', optional(field('upper', $._expression)))),

    _upto: $ => seq(':', optional(field('upper', $._expression))),

    case: $ => seq($._case_value, guard($)),

    cases: $ => seq($._case, repeat1(seq(';', $._case))),

    _case: $ => prec.right(choice($._case_value, $.slice, $.case)),

    conditional: $ => seq($._condition, branches($)),

    _branch: $ => choice($._expression, $.conditional),

    // A comma after the first expression ends the element, so a condition starts with no list.
    ...formulaFrom('_condition', $ => alias($._chain, $.comparison)),

    _chain: $ => comparisons($, $._expression),

    ...formulaFrom('_guard', $ => choice($.not, $.exists, $.boolean, $.parenthesized_formula)),

    // Only the parentheses that start a value can hold more than an expression.
    _grouped: $ => choice($.case_group, $.case_binary),

    case_group: $ => seq('(', choice($._several, alias($._last_slice, $.slice), alias($._last_case, $.case)), ')'),

    _ranged: $ => choice($.slice, $.case, $.cases, alias($._upto, $.slice)),

    _last_slice: $ => seq(field('lower', $._ranged), ':', field('upper', $._expression)),

    _last_case: $ => seq($._ranged, guard($)),

    case_binary: $ => choice(
      infix($._grouped, choice('+', '-'), $._term),
      infix($._grouped, choice('*', '/', '//', '%', keyword('mod')), $._literal),
      infix($._grouped, '*', alias($._negative_multiplier, $.negation)),
    ),

    _grouped_conditional: $ => seq($._grouped_condition, branches($)),

    ...formulaFrom('_grouped_condition', $ => alias($._grouped_chain, $.comparison)),

    _grouped_chain: $ => comparisons($, $._grouped),

    // Formulas

    _formula: $ => choice($.comparison, $.connective, $.not, $.exists, $.boolean, $.parenthesized_formula),

    comparison: $ => comparisons($, $._side),

    _side: $ => prec.right(separated(',', $._expression)),

    connective: $ => connectives($, $._formula),

    _and: _ => choice(keyword('and'), '&', '&&', '/\\'),

    _or: _ => choice(keyword('or'), '|', '||', '\\/'),

    not: $ => prec(PREC.not, seq(choice(keyword('not'), '!'), $._formula)),

    exists: $ => prec.right(PREC.exists, seq(
      keyword('exists'),
      choice(seq(optional($._binders), ':', $._formula), seq('(', optional($._binders), ':', $._formula, ')')),
    )),

    _binders: $ => seq(separated(',', choice(field('name', $.identifier), alias($._binder, $.definition))), optional(',')),

    _binder: $ => seq(field('name', $.identifier), '=', $._branch),

    parenthesized_formula: $ => seq('(', $._formula, ')'),

    // Affine expressions. An operator goes with the nearest factor that can take it: `2*i % 3` is `2*(i % 3)`.

    _expression: $ => choice($._term, binary($._sum)),

    _sum: $ => infix($._expression, choice('+', '-'), $._term),

    _term: $ => choice($._factor, $.special, $.negation),

    negation: $ => seq('-', $._term),

    ...factorFrom('_factor', $ => $._primary),

    // That one side of a product is a number is left to the checker.
    _multiplier: $ => choice($._literal, $._atom),

    _negative_multiplier: $ => seq('-', $._multiplier),

    _atom: $ => choice($.identifier, $.call, alias($._extreme, $.call), $.floor, $.parenthesized),

    _primary: $ => prec.right(choice($._atom, $._literal, binary($._multiple), $.implicit_product)),

    _multiple: $ => infix($._literal, '*', choice($._factor, alias($._negative_factor, $.negation))),

    _negative_factor: $ => seq('-', $._factor),

    implicit_product: $ => seq($._literal, $._named),

    ...factorFrom('_named', $ => $.identifier),

    _literal: $ => choice($.number, $.power),

    power: $ => seq($.number, '^', $.number),

    call: $ => seq(field('function', $.function_name), '(', $._expression, optional(seq(',', $._literal)), ')'),

    _extreme: $ => seq(field('function', extreme($)), '(', separated(',', $._expression), ')'),

    // Where a tuple can start, `[` starts one.
    floor: $ => seq(alias(token(prec(-1, '[')), '['), $._expression, ']'),

    parenthesized: $ => seq('(', $._expression, ')'),

    // Polynomials

    _piece_value: $ => choice($._polynomial, alias($._fold, $.call)),

    _fold: $ => seq(field('function', extreme($)), '(', separated(',', $._polynomial), ')'),

    _polynomial: $ => choice($._monomial, binary($._polynomial_sum)),

    _polynomial_sum: $ => infix($._polynomial, choice('+', '-'), $._monomial),

    _monomial: $ => choice($._multiplicand, binary($._monomial_product), alias($._juxtaposed, $.implicit_product)),

    _monomial_product: $ => infix($._monomial, '*', $._multiplicand),

    _juxtaposed: $ => seq($._monomial, choice($.identifier, binary($._raised_name))),

    _raised_name: $ => infix($.identifier, '^', $.number),

    _multiplicand: $ => choice(
      $._literal, binary($._fraction), $.special, $._base, binary($._raised), alias($._negated, $.negation),
    ),

    _fraction: $ => infix($._literal, '/', $._literal),

    _negated: $ => seq('-', $._multiplicand),

    _raised: $ => infix($._base, '^', $.number),

    _base: $ => choice($.identifier, $.call, $.floor, alias($._parenthesized_polynomial, $.parenthesized)),

    _parenthesized_polynomial: $ => seq('(', $._polynomial, ')'),

    // The YAML dialect

    entry: $ => seq($._key, ':', optional(field('value', choice($._yaml_value, $.block)))),

    block: $ => seq($._open_value, $._block_content, $._close),

    item: $ => seq('-', $._open_item, $._block_content, $._close),

    _block_content: $ => choice($._yaml_value, repeat1(choice($.entry, $.item))),

    _key: $ => field('key', choice($.identifier, $.string, alias(choice('domain', 'schedule'), $.identifier))),

    mapping: $ => seq('{', separated(',', alias($._pair, $.entry)), '}'),

    _pair: $ => seq($._key, ':', field('value', $._yaml_value)),

    sequence: $ => seq('[', optional(separated(',', $._yaml_value)), ']'),

    _yaml_value: $ => choice(
      $.string, $.identifier, alias(choice($.function_name, $._extreme_name), $.identifier), $.value, $.object, $.mapping, $.sequence,
    ),

    // iscc

    statement: $ => seq(
      choice(
        $.assignment,
        seq(optional('print'), $._script_expression),
        seq('source', $.string),
        seq('codegen', $._operand, optional(seq('using', $._operand))),
      ),
      ';',
    ),

    assignment: $ => seq(field('name', $.identifier), ':=', field('value', $._script_expression)),

    _script_expression: $ => choice($._operand, $.infix),

    infix: $ => prec.left(infix($._script_expression, choice(...SCRIPT_INFIXES, seq('->', choice('*', '-'))), $._operand)),

    _operand: $ => prec.right(choice($._script_primary, $.string, $.boolean, $.prefix, $.postfix, $.phrase)),

    _script_primary: $ => choice($.object, $.mapping, $.matrix, $.number, $.identifier, $.result, $.script_list),

    result: $ => seq('$', $.number),

    script_list: $ => seq('(', optional(seq($._script_expression, repeat(seq(',', $._operand)))), ')'),

    prefix: $ => prec.right(choice(
      seq(field('operator', choice(...SCRIPT_PREFIXES)), $._operand),
      seq(field('operator', choice('assert', 'typeof', 'vertices')), $._script_expression),
    )),

    postfix: $ => seq($._script_primary, choice(
      seq('^', choice('+', seq(optional('-'), $.number))),
      seq('[', $.number, ']'),
      seq('(', $._script_expression, ')'),
    )),

    phrase: $ => prec.right(choice(
      seq('read', $.string),
      seq('write', $.string, $._script_expression),
      seq('schedule', $._operand, repeat($._schedule_clause)),
      seq($._sources, 'before', $._operand, 'under', $._operand),
    )),

    _schedule_clause: $ => seq(choice('respecting', 'minimizing'), $._operand),

    _sources: $ => choice(
      seq('last', $._operand, optional(seq('any', $._operand))),
      seq('any', $._operand, optional(seq('last', $._operand))),
    ),

    // Tokens

    function_name: _ => /floord?|ceild?/i,

    _extreme_name: _ => /min|max/i,

    special: _ => /infty|infinity|nan/i,

    boolean: _ => /true|false/i,

    identifier: _ => /[A-Za-z_][A-Za-z0-9_]*'*/,

    number: _ => /[0-9]+/,

    string: _ => /"([^"\n]|\\\r?\n)*"/,

    comment: _ => /#([^\n]|\\\r?\n)*/,
  },
});
