// The views, the editor and the console, in a browser.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { openBrowser } from "./support/browser.js";
import { command } from "./support/native.js";

const { visit, close } = await openBrowser();
after(close);

test("it opens on Can I Win, solved, with max and target to change", () =>
  visit(async (user) => {
    await user.go();
    assert.equal(await user.text(".answer"), "The first player wins, by picking 1 or 7.");
    assert.deepEqual(await user.texts(".wins .move"), ["1", "7"]);
    await user.set("target", "11");
    assert.match(await user.text(".answer"), /^The second player wins/);
    await user.click(user.button("Increase max"));
    assert.equal(await user.text(".answer"), "The first player wins, by picking 11.");
    await user.click("#misere");
    assert.equal(await user.text(".answer"), command("solve can_i_win 11 11 --misere").trim());
    await user.set("max", "ten");
    assert.match(await user.text(".complaint"), /"ten"/);
    assert.equal(await user.page.locator("#verdict").isVisible(), false);
  }));

test("a hot partisan position shows its value and its thermograph", () =>
  visit(async (user) => {
    await user.go();
    await user.run('return nimber.value("{2|-1}"):position()');
    assert.match(await user.text("#verdict"), /The value is \{2\|-1\}/);
    assert.match(await user.text("#verdict figure"), /mean 1\/2, temperature 3\/2/);
  }));

test("an option opens its position, and the trail leads back", () =>
  visit(async (user) => {
    await user.go();
    await user.click(user.button("7"));
    assert.match(await user.text("#position"), /total 7/);
    assert.deepEqual(await user.texts("#trail button"), ["Start", "7"]);
    assert.equal(await user.enter("position.state"), "{7}");
    await user.click(user.button("Start"));
    assert.match(await user.text("#position"), /total 0/);
  }));

test("the editor marks an error's line until the rule is mended", () =>
  visit(async (user) => {
    await user.go();
    await user.run("local a = 1\nlocal b = = 2\nreturn a");
    assert.equal(await user.text(".error-line"), "local b = = 2");
    await user.run("return nimber.game(function(n, move)\nmove(n.x)\nend)");
    assert.equal(await user.text(".error-line"), "move(n.x)");
    assert.match(await user.text("#problem"), /rule.lua:2: attempt to index.*Go to line 2/);
    await user.run("most = 3 print 'ran'\nreturn function(n) return nimber.games.nim(n, most) end");
    assert.equal(await user.page.locator(".error-line").count(), 0);
    assert.equal(await user.text("#position"), "nim(5) + nim(3)");
    assert.equal(await user.text("#log"), "ran");
    await user.enter("(function() most = 6 return most end)()");
    await user.set("n", "6");
    assert.match(await user.text(".answer"), /^The second player wins/);
  }));

test("the console continues an unfinished entry, completes names and recalls entries", () =>
  visit(async (user) => {
    const { page } = user;
    const entry = page.locator("#entry");
    await user.go();
    await entry.fill("if true then");
    await user.press("Enter");
    await page.locator("#entry[rows='2']").waitFor();
    await page.keyboard.type("return nimber.nim_p");
    await user.press("Tab");
    await page.waitForFunction(() => document.querySelector("textarea")?.value.endsWith("product"));
    await page.keyboard.type("(2, 2) end");
    await user.press("Enter");
    assert.equal(await user.text("#log .value"), "3");
    await user.press("ArrowUp");
    assert.equal(await entry.inputValue(), "if true then\nreturn nimber.nim_product(2, 2) end");
  }));

test("a click on the map, the plot or the grid opens that position", () =>
  visit(async (user) => {
    const { page } = user;
    /** @param {string} label Of a tick. The first runs across, and the last up. */
    const ticks = (label) => page.locator("#picture text").getByText(label, { exact: true });
    await user.go({ rule: 'return "wythoff"', arguments: ["1", "1"], ranges: ["0..40", "0..40"] });
    await user.click("#tab-table");
    const across = await ticks("15").first().boundingBox();
    const up = await ticks("25").last().boundingBox();
    assert.ok(across && up);
    await page.mouse.click(across.x + across.width / 2, up.y + up.height / 2);
    await user.settle();
    assert.equal(await user.text("#position"), "wythoff{15, 25}");

    await user.click("#tab-table");
    await user.set("Range of a", "3..8");
    await user.click(page.locator("#grid tbody tr").nth(7).locator(".marked"));
    assert.equal(await user.text("#position"), "wythoff{4, 7}");

    await user.click("#tab-table");
    await user.set("Range of a", "9007199254740993..9007199254740999");
    await user.set("Range of b", "");
    const point = await page.locator("#picture circle").nth(2).boundingBox();
    assert.ok(point);
    await page.mouse.click(point.x + point.width / 2, point.y + point.height / 2);
    await page.locator("#position").getByText("wythoff{9007199254740995, 7}").waitFor();
  }));

test("a table downloads as CSV, and its picture as SVG", () =>
  visit(
    async (user) => {
      await user.go({
        title: "A/b",
        rule: 'return "kayles"',
        view: "table",
        ranges: ["0..30"],
        arguments: ["1"],
      });
      await user.page.selectOption("#question", "grundy");
      await user.settle();
      const text = command("table kayles 0..30 --grundy --csv");
      assert.deepEqual(await user.download("Download CSV"), { name: "a_b.csv", text });
      // The page joins the two lines of the first tag.
      const drawn = command("draw kayles 0..30").replace("\n", "");
      const picture = await user.download("Download SVG");
      assert.deepEqual(picture, { name: "a_b.svg", text: drawn });
    },
    { colorScheme: "dark" },
  ));

test("the period and the formula", () =>
  visit(async (user) => {
    await user.go();
    await user.choose("Kayles, the octal game 0.77");
    await user.click("#tab-pattern");
    assert.equal(await user.text("#period"), command("period kayles 0..199 --grundy").trim());
    await user.choose("A first rule");
    await user.click("#tab-pattern");
    await user.click("#find-formula");
    assert.match(await user.text("#formula"), /^Seen, not proved.*\n {2}n (% 4|& 3)\n/);
  }));

test("a move is typed where there are too many to show", () =>
  visit(async (user) => {
    await user.go({ rule: 'return "nim"', arguments: ["1000"], view: "play" });
    await user.page.fill("#typed", "2000");
    await user.press("Enter");
    assert.equal(await user.text("#problem"), "2000 is not a legal move.");
    await user.page.fill("#typed", "1000");
    await user.press("Enter");
    assert.equal(await user.text("#turn .answer"), "The game is over. You win.");
  }));

test("the keyboard alone is enough", () =>
  visit(async (user) => {
    const { page } = user;
    /** @param {string} selector */
    async function tabTo(selector) {
      const hasFocus = async () => (await page.locator(`${selector}:focus`).count()) > 0;
      for (let presses = 0; !(await hasFocus()); presses++) {
        assert.ok(presses < 60, `Tab does not reach ${selector}`);
        await page.keyboard.press("Tab");
      }
    }
    await user.go();
    await tabTo("#open-gallery");
    await user.press("Enter");
    await page.keyboard.type("schuh");
    await tabTo(".entry");
    await user.press("Enter");
    await tabTo("#argument-0");
    await user.press("ArrowUp");
    assert.equal(await page.inputValue("#argument-0"), "361");
    await tabTo("#tab-solve");
    await user.press("ArrowRight");
    await tabTo("[role=application]");
    await user.press("Shift+ArrowRight", "ArrowRight", "Enter");
    assert.equal(await page.inputValue("#argument-0"), "12");
    await tabTo(".cm-content");
    await tabTo("#entry");
    await tabTo("#tab-solve");
    await user.press("ArrowRight");
    await tabTo("#grid td");
    await user.press("ArrowDown", "ArrowDown", "ArrowLeft", "Enter");
    assert.equal(await page.inputValue("#argument-0"), "20");
    await tabTo("#tab-solve");
    await user.press("End");
    await tabTo("#moves button");
    await user.press("Enter");
    assert.match(await user.text("#played li"), /^You/);
    assert.equal(await page.locator("#moves:focus-within").count(), 1);
  }));

test("no view is wider than a phone, and the theme can be changed", () =>
  visit(
    async (user) => {
      const { page } = user;
      const ground = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
      await user.go();
      for (const view of ["solve", "table", "play"]) {
        await user.click(`#tab-${view}`);
        const overflowing = await page
          .locator("html, .card, #panel")
          .evaluateAll((boxes) => boxes.filter((box) => box.scrollWidth > box.clientWidth).length);
        assert.equal(overflowing, 0, view);
      }
      const dark = await ground();
      await page.locator("#theme").tap();
      await user.reload();
      assert.deepEqual([dark, await ground()], ["rgb(17, 20, 24)", "rgb(243, 242, 238)"]);
    },
    { viewport: { width: 320, height: 640 }, isMobile: true, hasTouch: true, colorScheme: "dark" },
  ));
