import type { AnyNode, Pattern } from 'acorn';
import { ParseError } from './tokens.js';

/** Parameters and targets are read as the expressions that they look like, and become patterns here. */
export function asPattern(node: AnyNode): Pattern {
  return convert(node) as Pattern;
}

function convert(node: AnyNode): unknown {
  switch (node.type) {
    case 'Identifier':
    case 'MemberExpression':
    case 'ArrayPattern':
    case 'ObjectPattern':
      return node;
    case 'ArrayExpression':
      return { ...node, type: 'ArrayPattern', elements: node.elements.map((item) => item && convert(item)) };
    case 'ObjectExpression':
      return { ...node, type: 'ObjectPattern', properties: node.properties.map(convert) };
    case 'Property':
      return { ...node, value: convert(node.value) };
    case 'SpreadElement':
      return { ...node, type: 'RestElement', argument: convert(node.argument) };
    case 'AssignmentExpression': {
      const { operator: _, ...sides } = node;
      return { ...sides, type: 'AssignmentPattern' };
    }
    default:
      throw new ParseError('This cannot be assigned to', node.start);
  }
}
