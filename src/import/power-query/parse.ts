/** Parses a Power Query document with Microsoft's parser, and keeps what tells sources and steps apart. */

import { DefaultSettings, type Language, TaskUtils } from '@microsoft/powerquery-parser';
import { formatNumber } from '../../base/format.ts';
import { refuse } from '../../base/input-error.ts';
import { DEFINITION_LIMITS } from '../definition/read.ts';

type Lexeme = Language.Token.Token;
type AstNode = Language.Ast.TNode;

export type MExpression =
  | { kind: 'name'; name: string }
  | { kind: 'literal'; text: string }
  | { kind: 'call'; callee: MExpression; args: MExpression[] }
  | { kind: 'let'; steps: Map<string, MExpression>; body: MExpression }
  | { kind: 'function'; parameters: string[]; body: MExpression }
  | { kind: 'record'; fields: Map<string, MExpression> }
  /** `of[field]`; without `of`, a field of the current row. */
  | { kind: 'field'; field: string; of?: MExpression }
  | { kind: 'meta'; value: MExpression; meta: MExpression }
  | { kind: 'other'; parts: MExpression[] };

export interface Mashup {
  attributes?: MExpression;
  members: Map<string, { attributes?: MExpression; value: MExpression }>;
}

/** Refuses a document that has more than `most` of something. */
export function checkLimit(count: number, most: number, what: string): void {
  if (count > most) refuse(`it has more than ${formatNumber(most)} ${what}, which is fabplan's limit`);
}

const unquoted = (literal: string): string =>
  /^#?"/.test(literal) ? literal.slice(literal.indexOf('"') + 1, -1).replaceAll('""', '"') : literal;

const isNode = (value: unknown): value is AstNode => typeof value === 'object' && value !== null && 'kind' in value;

function simplify(node: AstNode, depth: number): MExpression {
  checkLimit(depth, DEFINITION_LIMITS.expressionDepth, 'levels of steps');
  const inner = (child: AstNode): MExpression => simplify(child, depth + 1);
  const pairs = (list: { elements: readonly { node: Language.Ast.TKeyValuePair }[] }): Map<string, MExpression> =>
    new Map(list.elements.map(({ node: { key, value } }) => [unquoted(key.literal), inner(value)]));
  const postfix = (of: MExpression, next: AstNode): MExpression => {
    if (next.kind === 'InvokeExpression')
      return { kind: 'call', callee: of, args: next.content.elements.map((each) => inner(each.node)) };
    if (next.kind === 'FieldSelector') return { kind: 'field', field: unquoted(next.content.literal), of };
    return { kind: 'other', parts: [of, inner(next)] };
  };

  switch (node.kind) {
    case 'IdentifierExpression':
      return { kind: 'name', name: unquoted(node.identifier.literal) };
    case 'LiteralExpression':
      return { kind: 'literal', text: unquoted(node.literal) };
    case 'ParenthesizedExpression':
      return inner(node.content);
    case 'LetExpression':
      return { kind: 'let', steps: pairs(node.variableList), body: inner(node.expression) };
    case 'RecordExpression':
    case 'RecordLiteral':
      return { kind: 'record', fields: pairs(node.content) };
    case 'EachExpression':
      return { kind: 'function', parameters: ['_'], body: inner(node.paired) };
    case 'FunctionExpression': {
      const parameters = node.parameters.content.elements.map((each) => unquoted(each.node.name.literal));
      return { kind: 'function', parameters, body: inner(node.expression) };
    }
    case 'FieldSelector':
      return { kind: 'field', field: unquoted(node.content.literal) };
    case 'MetadataExpression':
      return { kind: 'meta', value: inner(node.left), meta: inner(node.right) };
    case 'RecursivePrimaryExpression':
      return node.recursiveExpressions.elements.reduce(postfix, inner(node.head));
    default: {
      const children = Object.values(node).flat().filter(isNode);
      return { kind: 'other', parts: children.filter(({ kind }) => kind !== 'Constant').map(inner) };
    }
  }
}

/** The parser's own messages quote the text, so only the line is passed on. */
function refuseSyntax(error: unknown): never {
  const { innerError } = error as { innerError?: { token?: Lexeme; foundToken?: { token: Lexeme } } };
  const token = innerError?.foundToken?.token ?? innerError?.token;
  const line = token?.positionStart ? ` on line ${token.positionStart.lineNumber + 1}` : '';
  return refuse(`it has a syntax error${line}`);
}

/** Throws an `InputError` whose message continues "since ...". */
export async function parseMashup(text: string): Promise<Mashup> {
  const lexed = TaskUtils.tryLex(DefaultSettings, text);
  if (!TaskUtils.isLexStageOk(lexed)) return refuseSyntax(lexed.error);
  checkLimit(lexed.lexerSnapshot.tokens.length, DEFINITION_LIMITS.mashupTokens, 'tokens');
  let open = 0;
  for (const { kind } of lexed.lexerSnapshot.tokens) {
    open += kind.startsWith('Left') ? 1 : kind.startsWith('Right') ? -1 : 0;
    checkLimit(open, DEFINITION_LIMITS.brackets, 'levels of brackets');
  }
  const parsed = await TaskUtils.tryParse(DefaultSettings, lexed.lexerSnapshot);
  if (!TaskUtils.isParseStageOk(parsed)) return refuseSyntax(parsed.error);
  const section = parsed.ast;
  if (section.kind !== 'Section') return refuse('it is not a section document');
  const optional = (node: AstNode | undefined): MExpression | undefined => node && simplify(node, 0);
  const members: Mashup['members'] = new Map();
  for (const { literalAttributes, namePairedExpression: pair } of section.sectionMembers.elements)
    members.set(unquoted(pair.key.literal), {
      attributes: optional(literalAttributes),
      value: simplify(pair.value, 0),
    });
  return { attributes: optional(section.literalAttributes), members };
}
