// Every game of the gallery opens, is solved, and fills its table.

/** @import { Section } from "../gallery/sections.js" */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { EDITABLE } from "../gallery/catalog_rules.js";
import { narrow, touch } from "../page/views/touches.js";
import { checkedWork, placeOf, spanOf } from "../page/work.js";
import { SITE } from "../tools/paths.js";
import { command } from "./support/native.js";
import { withGame, withRule } from "./support/rules.js";

/** @type {Section[]} */
const sections = JSON.parse(readFileSync(join(SITE, "gallery.json"), "utf8"));
const entries = sections.flatMap((section) => section.entries);

const catalog = sections.find(({ title }) => title === "The catalog")?.entries ?? [];
const names = command("list").match(/^\w+/gm) ?? [];

test("the gallery has the whole catalog, and a rule that is shown plays as the catalog's", async () => {
  assert.equal(catalog.length, names.length);
  for (const [index, name] of names.entries()) {
    const work = checkedWork(catalog[index].work);
    assert.equal(work.rule.includes(`\nreturn nimber.games.${name}\n`), !EDITABLE.has(name), name);
    if (!EDITABLE.has(name)) continue;
    assert.doesNotMatch(work.rule, /require.{1,2}nimber\.|fixed =|grundy =/);
    const [shown, real] = [await withRule(work.rule), await withGame(name)];
    for (const kind of /** @type {const} */ (["position", "options"])) {
      const place = { ...placeOf(work), path: [1], columns: 8, is_patient: true };
      assert.deepEqual(await shown.ask(kind, place), await real.ask(kind, place), name);
    }
  }
});

for (const entry of entries) {
  test(entry.work.title, async () => {
    const work = checkedWork(entry.work);
    assert.ok(entry.summary);
    const { ask } = await withRule(work.rule);
    const place = { ...placeOf(work), is_patient: true };
    const { outcome } = await ask("solve", place);
    const { options, count } = await ask("options", place);
    assert.equal(options.length, count);
    assert.ok(options.every(({ value }) => value));
    assert.equal(
      options.some(({ wins }) => wins),
      outcome === "win",
    );
    // Each move that can be made on the board is made by touching its places.
    const match = { ...placeOf(work), steps: [], second: false, strength: 1 };
    const { moves } = await ask("play", { ...match, action: "look" });
    for (const [index, { ways, words }] of moves.entries()) {
      if (ways.length === 0) continue;
      let made = touch(moves, [], ways[0][0]);
      for (const spot of [...ways[0].slice(1), ways[0][0]]) {
        if (made.move === undefined) made = touch(moves, made.touched, spot);
      }
      // Moves that have the same places are told apart by their buttons.
      const offered = made.move === undefined ? narrow(moves, ways[0]).candidates : [made.move];
      assert.ok(offered.includes(index), words);
    }
    if (work.ranges.length === 0) return;
    const { picture, grid } = await ask("table", spanOf(work));
    assert.ok(picture && grid);
  });
}
