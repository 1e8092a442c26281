import { linearOf, plus, scale, type Value } from '@lanewise/core/compiler';
import { cellsPerBlock } from '../lowering/blocks.js';
import { lanesOf, type BlockAccess } from '../lowering/program.js';
import type { Cells } from './cells.js';
import type { Place } from './program.js';
import type { Piece, Registers } from './registers.js';
import { upTo } from './writer.js';

export function accessBlocks(registers: Registers, cells: Cells, access: BlockAccess): Value[] {
  const { args, address, phase, lanes, result } = access;
  const [spread, value] = args as [Value, Value];
  const lanesEach = cells.bytes < 4 ? 1 : cellsPerBlock(cells.element);

  function placeOf(piece: Piece, lane: number): Place {
    if (lanesOf(spread) === 1) {
      const distance = scale(linearOf(registers.part(spread)), piece.part * piece.count + lane);
      return cells.at(plus(registers.form(address), distance));
    }
    const place = cells.indexed(registers.part(spread, piece.wordPart), piece.first + lane);
    return { ...place, offset: place.offset + address.offset };
  }

  return registers.piecesOf(cells, lanes).flatMap((piece) => {
    const places = upTo(piece.count / lanesEach).map((block) => placeOf(piece, block * lanesEach + phase));
    if (result) return cells.load(places.length === 1 ? 'whole' : 'parts', places, piece.words);
    const register = cells.writer.fit(registers.part(value, piece.part), piece.words);
    if (places.length === 1) cells.store('whole', places[0]!, [register]);
    else places.forEach((place, block) => cells.store('block', place, [register], block));
    return [];
  });
}
