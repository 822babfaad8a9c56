// GLSL 4.60 and GLSL ES 3.20, with the syntax that extensions add.
// Type names are plain identifiers: which exist depends on the version, so the checker decides.

const BINARY_OPERATORS = [
  ['||'], ['^^'], ['&&'], ['|'], ['^'], ['&'], ['==', '!='], ['<', '>', '<=', '>='], ['<<', '>>'], ['+', '-'],
  ['*', '/', '%'],
];
const PREC = { comma: 1, assignment: 2, binary: 3, unary: 20, postfix: 21 };

const RESERVED = [
  'if', 'else', 'for', 'while', 'do', 'switch', 'case', 'default', 'return', 'break', 'continue', 'discard', 'struct',
  'true', 'false', 'const', 'in', 'out', 'inout', 'uniform',
];
const QUALIFIERS = ['const', 'in', 'out', 'inout', 'uniform', 'attribute', 'varying'];

// Keywords in some versions or under an extension, and ordinary names elsewhere.
const SOFT_QUALIFIERS = [
  'buffer', 'shared', 'centroid', 'sample', 'patch', 'flat', 'smooth', 'noperspective', 'invariant', 'precise',
  'lowp', 'mediump', 'highp', 'coherent', 'volatile', 'restrict', 'readonly', 'writeonly', 'nontemporal',
  'nonprivate', 'nonuniformEXT',
];
const EXTENSION_QUALIFIER = new RegExp([
  '(device|queuefamily|workgroup|subgroup|shadercall)coherent',
  '(rayPayload|rayPayloadIn|hitAttribute|callableData|callableDataIn|hitObjectAttribute|pervertex|perprimitive)(EXT|NV)',
  'perviewNV|taskNV|taskPayloadSharedEXT|tileImageEXT|__explicitInterpAMD|resourceheap|samplerheap|spirv_by_reference|spirv_literal',
  '__pixel_local(_in|_out)?EXT',
].join('|'));
const GENERIC_TYPES = [
  'coopmat', 'fcoopmatNV', 'icoopmatNV', 'ucoopmatNV', 'coopvecNV', 'tensorLayoutNV', 'tensorViewNV', 'tensorARM',
  'vector',
];
const SPIRV_QUALIFIERS = [
  'spirv_instruction', 'spirv_execution_mode', 'spirv_execution_mode_id', 'spirv_decorate', 'spirv_decorate_id',
  'spirv_decorate_string', 'spirv_storage_class',
];

const commaSeparated = rule => seq(rule, repeat(seq(',', rule)));
const oneOf = rules => rules.length > 1 ? choice(...rules) : rules[0];

module.exports = grammar({
  name: 'glsl',

  // Directives are extras so that the grammar also highlights text that was not preprocessed.
  extras: $ => [/\s|\\\r?\n/, $.comment, $.directive],

  word: $ => $.identifier,

  // Without this, `else x = 1;` would declare an `x` of type `else`.
  reserved: { global: _ => RESERVED },

  supertypes: $ => [$._statement],

  inline: $ => [$._declaration, $._name, $._any_expression, $._initializer],

  conflicts: $ => [
    [$.type, $._expression],
    [$._expression, $.generic_type],
    [$._expression, $.layout],
    [$._expression, $.qualifier],
    [$.type, $.qualifier],
    [$.qualifiers],
    [$.function_prototype],
    [$.type, $._expression, $.qualifier],
  ],

  rules: {
    translation_unit: $ => repeat(choice($.function_definition, $._declaration, $.empty_statement)),

    // Declarations

    _declaration: $ => choice(
      $.declaration,
      $.type_declaration,
      $.qualifier_declaration,
      $.block_declaration,
      $.precision_declaration,
      $.function_prototype,
    ),

    declaration: $ => seq(optional($.qualifiers), field('type', $.type), commaSeparated($.declarator), ';'),

    // As a statement, `x;` is read as an expression.
    type_declaration: $ => prec.dynamic(-1, seq(field('type', $.type), repeat(seq(',', $.declarator)), ';')),

    // `layout(std140) uniform;`, and `invariant a, b;`, whose first name cannot be told from a type.
    qualifier_declaration: $ => seq($.qualifiers, optional(seq($.type, repeat(seq(',', $.identifier)))), ';'),

    block_declaration: $ => seq($.qualifiers, field('name', $.identifier), $.members, optional($.declarator), ';'),

    precision_declaration: $ => seq('precision', $.qualifier, field('type', $.type), ';'),

    declarator: $ => seq(
      field('name', $.identifier),
      repeat($.array_size),
      optional(seq('=', field('value', $._initializer))),
    ),

    _initializer: $ => choice($._expression, $.initializer_list),

    initializer_list: $ => seq('{', optional(seq(commaSeparated($._initializer), optional(','))), '}'),

    function_prototype: $ => seq(optional($.attributes), $.function_header, optional($.attributes), ';'),

    function_definition: $ => seq(
      optional($.attributes),
      $.function_header,
      optional($.attributes),
      field('body', $.compound_statement),
    ),

    function_header: $ => seq(
      optional($.qualifiers),
      field('type', $.type),
      field('name', $.identifier),
      $.parameters,
    ),

    parameters: $ => seq('(', optional(commaSeparated(choice($.parameter, '...'))), ')'),

    parameter: $ => seq(optional($.qualifiers), field('type', $.type), optional($.declarator)),

    // Types and qualifiers

    type: $ => seq(
      choice(alias($.identifier, $.type_identifier), $.struct, $.generic_type, $.spirv_type,
        alias(choice(...GENERIC_TYPES, $._unsigned_int), $.type_identifier),
        // `sample s;` would also read as a qualifier for the name `s`, which is never valid.
        prec.dynamic(1, alias(choice('sample', 'patch'), $.type_identifier))),
      repeat($.array_size),
    ),

    array_size: $ => seq('[', optional($._any_expression), ']'),

    struct: $ => seq('struct', optional(field('name', alias($.identifier, $.type_identifier))), $.members),

    members: $ => seq('{', repeat(choice($.declaration, alias($._nameless_member, $.type_declaration), $.inline_block)), '}'),

    _nameless_member: $ => seq(field('type', $.type), ';'),

    // A member of a heap block in GL_EXT_structured_descriptor_heap.
    inline_block: $ => seq($.qualifiers, $.members, commaSeparated($.declarator), ';'),

    generic_type: $ => prec.dynamic(1, seq(
      alias(choice(...GENERIC_TYPES), $.type_identifier),
      '<', commaSeparated($._type_argument), '>',
    )),

    // Binds tighter than `>`, which ends the list.
    _type_argument: $ => prec.right(PREC.binary + BINARY_OPERATORS.findIndex(level => level.includes('<<')),
      choice($._expression, $.spirv_type)),

    spirv_type: $ => seq('spirv_type', $.spirv_arguments),

    qualifiers: $ => repeat1(choice($.qualifier, $.layout, $.subroutine, $.spirv_qualifier)),

    qualifier: $ => choice(...QUALIFIERS, ...SOFT_QUALIFIERS, $._extension_qualifier),

    _extension_qualifier: _ => EXTENSION_QUALIFIER,

    layout: $ => seq('layout', '(', commaSeparated($.layout_item), ')'),

    layout_item: $ => seq(field('name', $.identifier), optional(seq('=', field('value', $._expression)))),

    subroutine: $ => prec.right(1, seq(
      'subroutine',
      optional(seq('(', commaSeparated(alias($.identifier, $.type_identifier)), ')')),
    )),

    spirv_qualifier: $ => seq(choice(...SPIRV_QUALIFIERS), $.spirv_arguments),

    spirv_arguments: $ => seq('(', commaSeparated(choice($._expression, $.spirv_list, $.spirv_type)), ')'),

    spirv_list: $ => seq($._expression, '=', '[', commaSeparated($._expression), ']'),

    attributes: $ => seq('[', '[', commaSeparated($.attribute), ']', ']'),

    attribute: $ => seq(field('name', $.identifier), optional($.arguments)),

    // Statements

    _statement: $ => choice(
      $._declaration,
      $.compound_statement,
      $.expression_statement,
      $.empty_statement,
      $.if_statement,
      $.switch_statement,
      $.case_label,
      $.for_statement,
      $.while_statement,
      $.do_statement,
      $.jump_statement,
      $.attributed_statement,
    ),

    compound_statement: $ => seq('{', repeat($._statement), '}'),

    expression_statement: $ => seq($._any_expression, ';'),

    empty_statement: _ => ';',

    attributed_statement: $ => seq($.attributes, $._statement),

    if_statement: $ => prec.right(seq(
      'if', '(', field('condition', $._any_expression), ')',
      field('consequence', $._statement),
      optional(seq('else', field('alternative', $._statement))),
    )),

    switch_statement: $ => seq(
      'switch', '(', field('value', $._any_expression), ')', field('body', $.compound_statement),
    ),

    case_label: $ => choice(seq('case', field('value', $._any_expression), ':'), seq('default', ':')),

    for_statement: $ => seq(
      'for', '(',
      field('init', choice($._declaration, $.expression_statement, $.empty_statement)),
      optional(field('condition', choice($._any_expression, $.condition_declaration))), ';',
      optional(field('step', $._any_expression)), ')',
      field('body', $._statement),
    ),

    while_statement: $ => seq(
      'while', '(', field('condition', choice($._any_expression, $.condition_declaration)), ')',
      field('body', $._statement),
    ),

    do_statement: $ => seq(
      'do', field('body', $._statement), 'while', '(', field('condition', $._any_expression), ')', ';',
    ),

    condition_declaration: $ => seq(optional($.qualifiers), field('type', $.type), $.declarator),

    jump_statement: $ => seq(choice('break', 'continue', 'discard', seq('return', optional($._any_expression))), ';'),

    // Expressions

    _any_expression: $ => choice($._expression, $.comma_expression),

    _expression: $ => choice(
      $._name,
      $.number,
      $.boolean,
      $.string,
      $.parenthesized_expression,
      $.call_expression,
      $.subscript_expression,
      $.field_expression,
      $.postfix_expression,
      $.unary_expression,
      $.cast_expression,
      $.binary_expression,
      $.conditional_expression,
      $.assignment_expression,
      $.generic_type,
    ),

    _name: $ => choice($.identifier, alias(choice(...SOFT_QUALIFIERS, ...GENERIC_TYPES, 'layout', 'subroutine', 'precision', $._unsigned_int), $.identifier)),

    parenthesized_expression: $ => seq('(', $._any_expression, ')'),

    // Also constructors (`float[2](a, b)` has a subscript as its function) and `a.length()`.
    call_expression: $ => prec(PREC.postfix, seq(field('function', $._expression), $.arguments)),

    arguments: $ => seq('(', optional(commaSeparated($._expression)), ')'),

    subscript_expression: $ => prec(PREC.postfix, seq(
      field('operand', $._expression), '[', optional(field('index', $._any_expression)), ']',
    )),

    field_expression: $ => prec(PREC.postfix, seq(
      field('operand', $._expression), '.', field('field', alias($.identifier, $.field_identifier)),
    )),

    postfix_expression: $ => prec(PREC.postfix, seq(field('operand', $._expression), choice('++', '--'))),

    unary_expression: $ => prec(PREC.unary, seq(
      choice('+', '-', '!', '~', '++', '--'), field('operand', $._expression),
    )),

    // GL_NV_explicit_typecast, as glsl/parse/casts.py marks it: `(int) -x` cannot be told from `(a) - x` here.
    cast_expression: $ => prec(PREC.unary, seq('`', field('type', $.type), '`', field('operand', $._expression))),

    binary_expression: $ => choice(...BINARY_OPERATORS.map((operators, level) => prec.left(PREC.binary + level, seq(
      field('left', $._expression), field('operator', oneOf(operators)), field('right', $._expression),
    )))),

    // Unlike in C, the last operand may be an assignment.
    conditional_expression: $ => prec.right(PREC.assignment, seq(
      field('condition', $._expression), '?', field('consequence', $._any_expression),
      ':', field('alternative', $._expression),
    )),

    assignment_expression: $ => prec.right(PREC.assignment, seq(
      field('left', $._expression),
      field('operator', choice('=', '+=', '-=', '*=', '/=', '%=', '<<=', '>>=', '&=', '|=', '^=')),
      field('right', $._expression),
    )),

    comma_expression: $ => prec.left(PREC.comma, seq(
      field('left', $._any_expression), ',', field('right', $._expression),
    )),

    // Tokens

    identifier: _ => /[A-Za-z_][A-Za-z0-9_]*/,

    // GL_EXT_gpu_shader4's name for `uint`.
    _unsigned_int: _ => /unsigned\s+int/,

    // Takes any suffix, so that the checker can say what is wrong with `1.0q`.
    number: _ => token(choice(
      /0[xX][0-9A-Za-z_]*/,
      /0[xX][0-9A-Fa-f]*(\.[0-9A-Fa-f]*)?[pP][+-]?[0-9]+[A-Za-z]*/,
      /([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?[0-9A-Za-z_]*/,
    )),

    boolean: _ => choice('true', 'false'),

    string: _ => /"([^"\\\n]|\\.)*"/,

    comment: _ => token(choice(/\/\/(\\\r?\n|[^\n])*/, /\/\*[^*]*\*+([^/*][^*]*\*+)*\//)),

    directive: _ => /#(\\\r?\n|\/\*[^*]*\*+([^/*][^*]*\*+)*\/|[^\n])*/,
  },
});
