// isl's objects, PolyLib matrices, its YAML dialect and iscc scripts.
// What isl decides from context is left to the checker: which names are declared, where a matrix row ends, and which
// keys a YAML mapping has. Blocks nest by their columns, which src/scanner.c follows.

const PREC = { exists: 1, implies: 2, or: 3, and: 4, not: 5, prefix: 6, postfix: 7 };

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
const parameters = $ => optional(seq(field('parameters', $.tuple), '->'));

module.exports = grammar({
  name: 'isl',

  extras: $ => [/\s|\\\r?\n/, $.comment],

  externals: $ => [$._open_value, $._open_item, $._close, $._recovering],

  word: $ => $.identifier,

  conflicts: $ => [
    [$.value, $._keyword_name],
    [$.function_tuple, $.tuple, $._operand],
    [$.value, $._operand],
    [$._datum, $._operand],
    [$.list, $.script_list],
    [$.list, $._operand],
    [$.function_tuple, $.sequence],
    [$.function_tuple, $._yaml_value],
    [$.tuple, $._operand],
    [$.entry],
    [$._element_value, $.floor],
    [$.function_tuple, $.tuple],
    [$._base, $._key],
    [$.value, $._term],
    [$._primary, $._yaml_value],
    [$.value, $._literal],
    [$.value, $.power],
  ],

  rules: {
    document: $ => optional(choice(
      repeat1($._datum),
      repeat1(choice($.entry, $.item)),
      $.mapping,
      $.sequence,
      repeat1($.statement),
    )),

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
      optional(field('name', $.identifier)),
      '[',
      optional(choice(separated(',', $.object), seq($.function_tuple, '->', $.function_tuple))),
      ']',
    ),

    // Tuples

    tuple: $ => prec.dynamic(1, seq(
      optional(field('name', choice($.identifier, alias($._keyword_name, $.identifier)))),
      '[',
      optional(choice(seq($.tuple, '->', $.tuple), separated(choice(',', seq(']', '[')), $._element))),
      ']',
    )),

    _keyword_name: $ => choice($.function_name, extreme($), $.special, keyword('rat')),

    _element: $ => choice('*', $.definition, separated(';', $._element_value)),

    definition: $ => prec.dynamic(1, seq(field('name', $.identifier), '=', separated(';', $._element_value))),

    _element_value: $ => choice(
      $._expression,
      $.slice,
      alias($._element_conditional, $.conditional),
      alias($._element_case, $.case),
    ),

    slice: $ => seq(optional(field('lower', $._expression)), ':', optional(field('upper', $._expression))),

    // Outside parentheses a comma ends the element, so these conditions start with no list.
    _element_conditional: $ => seq(
      $._element_condition, '?', $._element_branch, ':', $._element_branch,
    ),

    _element_branch: $ => choice($._expression, alias($._element_conditional, $.conditional)),

    _element_case: $ => seq($._expression, ':', choice($._element_condition, $.boolean)),

    _element_condition: $ => prec.right(seq(
      alias($._chain, $.comparison),
      repeat(seq(choice($._and, $._or), choice(alias($._chain, $.comparison), $.parenthesized_formula))),
    )),

    _chain: $ => seq($._expression, repeat1(seq(choice(...COMPARATORS), $._expression))),

    // Formulas

    _formula: $ => choice($.comparison, $.connective, $.not, $.exists, $.boolean, $.parenthesized_formula),

    comparison: $ => seq($._side, repeat1(seq(field('operator', choice(...COMPARATORS)), $._side))),

    _side: $ => separated(',', $._expression),

    connective: $ => choice(
      prec.left(PREC.and, infix($._formula, $._and)),
      prec.left(PREC.or, infix($._formula, $._or)),
      prec.left(PREC.implies, infix($._formula, keyword('implies'))),
    ),

    _and: _ => choice(keyword('and'), '&', '&&', '/\\'),

    _or: _ => choice(keyword('or'), '|', '||', '\\/'),

    not: $ => prec(PREC.not, seq(choice(keyword('not'), '!'), $._formula)),

    exists: $ => prec.right(PREC.exists, seq(
      keyword('exists'),
      choice(seq($._binders, ':', $._formula), seq('(', $._binders, ':', $._formula, ')')),
    )),

    _binders: $ => separated(',', choice(field('name', $.identifier), alias($._binder, $.definition))),

    _binder: $ => seq(field('name', $.identifier), '=', $._expression),

    parenthesized_formula: $ => seq('(', $._formula, ')'),

    // Affine expressions. An operator goes with the nearest factor that can take it: `2*i % 3` is `2*(i % 3)`.

    _expression: $ => choice($._term, binary($._sum)),

    _sum: $ => infix($._expression, choice('+', '-'), $._term),

    _term: $ => choice($._factor, $.special, $.negation),

    negation: $ => seq('-', $._term),

    // A factor takes one `% n`, or, in this order, `* n`, `/ n` and `// n`.
    _factor: $ => prec.right(choice($._divided, binary($._remainder), binary($._floor_division))),

    _remainder: $ => infix($._primary, choice('%', keyword('mod')), $._literal),

    _floor_division: $ => infix($._divided, '//', $._literal),

    _divided: $ => prec.right(choice($._multiplied, binary($._division))),

    _division: $ => infix($._multiplied, '/', $._literal),

    _multiplied: $ => prec.right(choice($._primary, binary($._product))),

    _product: $ => infix($._multiplied, '*', choice($._literal, alias($._negative_literal, $.negation))),

    _negative_literal: $ => seq('-', $._literal),

    _primary: $ => prec.right(choice(
      $.identifier, $._literal, $.call, alias($._extreme, $.call), $.floor, $.parenthesized, binary($._multiple),
      $.implicit_product,
    )),

    _multiple: $ => infix($._literal, '*', choice($._factor, alias($._negative_factor, $.negation))),

    _negative_factor: $ => seq('-', $._factor),

    implicit_product: $ => seq($._literal, $._factor),

    _literal: $ => choice($.number, $.power),

    power: $ => seq($.number, '^', $.number),

    call: $ => seq(field('function', $.function_name), '(', $._expression, optional(seq(',', $._literal)), ')'),

    _extreme: $ => seq(field('function', extreme($)), '(', separated(',', $._expression), ')'),

    floor: $ => seq('[', $._expression, ']'),

    parenthesized: $ => seq('(', separated(';', choice($._branch, $.slice, $.case)), ')'),

    conditional: $ => seq($._formula, '?', $._branch, ':', $._branch),

    _branch: $ => choice($._expression, $.conditional),

    case: $ => seq($._expression, ':', $._formula),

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

    _operand: $ => choice(
      $.object, $.mapping, $.matrix, $.number, $.identifier, $.result, $.string, $.boolean, $.script_list, $.prefix,
      $.postfix, $.phrase,
    ),

    result: $ => seq('$', $.number),

    script_list: $ => seq('(', optional(separated(',', $._script_expression)), ')'),

    prefix: $ => prec(PREC.prefix, seq(
      field('operator', choice(...SCRIPT_PREFIXES, 'assert', 'typeof', 'vertices')),
      $._operand,
    )),

    postfix: $ => prec(PREC.postfix, seq($._operand, choice(
      seq('^', choice('+', seq(optional('-'), $.number))),
      seq('[', $.number, ']'),
      seq('(', $._script_expression, ')'),
    ))),

    phrase: $ => prec.right(PREC.prefix, choice(
      seq('read', $.string),
      seq('write', $.string, $._operand),
      seq('schedule', $._operand, repeat($._schedule_clause)),
      seq(repeat1($._source_clause), 'before', $._operand, 'under', $._operand),
    )),

    _schedule_clause: $ => prec(PREC.prefix, seq(choice('respecting', 'minimizing'), $._operand)),

    _source_clause: $ => seq(choice('last', 'any'), $._operand),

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
