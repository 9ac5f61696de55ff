// In a browser: the views follow the console, the fields and the ranges, and a link follows them.

/** @import { Visitor } from "./support/browser.js" */
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { openBrowser } from "./support/browser.js";
import { command } from "./support/native.js";

const { visit, close } = await openBrowser();
after(close);

const COPIES = `return function(max, target)
  return nimber.pool { items = max, target = target, copies = COPIES }
end`;
const TAKE_ONE = "return nimber.game(function(n, move) if n > 0 then move(n - 1, 1) end end)";

/** @param {Visitor} user */
async function share(user) {
  await user.button("Share").click();
  await user.page.locator("#link").waitFor();
  const link = await user.page.inputValue("#link");
  const isPartial = await user.page.locator("#left-out").isVisible();
  await user.press("Escape");
  return { link, isPartial };
}

test("every view follows the console and a restart of Lua, and Share says what it leaves out", () =>
  visit(async (user) => {
    const { page } = user;
    await user.go({ rule: COPIES, arguments: ["10", "25"], ranges: ["", "20..30"], view: "table" });
    const grid = await user.text("#grid");
    assert.equal((await share(user)).isPartial, false);
    await user.enter("(function() COPIES = 2 return 0 end)()");
    await user.settle();
    assert.notEqual(await user.text("#grid"), grid);
    await user.click("#tab-solve");
    assert.equal(await user.text(".answer"), "The first player wins, by picking 3.");
    assert.equal((await share(user)).isPartial, true);
    assert.match(await user.text("#left-out"), /COPIES = 2/);

    await page.fill("#entry", "while true do end");
    await page.keyboard.press("Enter");
    await page.click("#stop");
    await page.getByText("The first player wins, by picking 1 or 7.").waitFor();
  }));

test("a rule that has not been run opens as Run would show it, by link or by reload", () =>
  visit(async (user) => {
    for (const isShared of [true, false]) {
      await user.go({ rule: COPIES, arguments: ["10", "25"], path: [7] });
      await user.write(TAKE_ONE);
      const address = isShared ? (await share(user)).link : user.address;
      await user.page.goto("about:blank");
      await user.page.goto(address);
      await user.settle();
      assert.deepEqual(
        [await user.text("#problem"), await user.text("#position")],
        ["", "game(5)"],
      );
    }
  }));

test("quick typing is kept, and a bad argument is blamed at its field", () =>
  visit(async (user) => {
    const { page } = user;
    await user.go();
    assert.equal(await user.enter("rule(10, 11):outcome()"), "loss");
    await page.fill("#argument-0", "1");
    await page
      .locator("#position")
      .getByText(/left 1\)/)
      .waitFor();
    await page.keyboard.type("0");
    await page.keyboard.press("Tab");
    await page.keyboard.type("1");
    await page.locator("#position").getByText("left 1..10").waitFor();
    await page.keyboard.type("1");
    await user.press("Enter");
    assert.match(await user.text("#position"), /target 11,/);

    for (const word of ["", "2.5", "{1,"]) {
      await user.set("target", word);
      assert.match(await user.text(".field:has(#argument-1) .complaint"), /Enter a|cannot read/);
      assert.equal(await page.locator(".error-line").count(), 0);
    }
    await user.set("target", "56");
    assert.equal(await page.locator(".complaint").count(), 0);
    assert.match(await user.text("#options"), /^The target cannot be reached.* 55\./);
    await user.click("#tab-play");
    assert.match(await user.text("#turn"), /^The target cannot be reached/);
  }));

test("Pattern uses Show and the range, or says why it does not apply", () =>
  visit(async (user) => {
    await user.go({
      rule: 'return "kayles"',
      arguments: ["5"],
      ranges: ["3..40"],
      view: "pattern",
    });
    assert.equal(await user.text("#period"), command("period kayles 3..40 --outcome").trim());
    await user.page.selectOption("#question", "grundy");
    await user.set("Range of n", "");
    assert.equal(await user.text("#period"), command("period kayles").trim());
    await user.choose("Word chain");
    await user.click("#tab-table");
    assert.match(await user.text("#problem .plain"), /does not apply/);
  }));

test("Run works offline", () =>
  visit(async (user) => {
    await user.go();
    await user.page.context().setOffline(true);
    await user.page.route("**/*.js", (route) => route.abort());
    await user.run(TAKE_ONE);
    assert.equal(await user.text(".answer"), "The first player wins, with the move 1.");
  }));

test("on a phone a table's cells can be read, a tap previews, and the answer comes into view", () =>
  visit(
    async (user) => {
      const { page } = user;
      await user.go();
      await user.click("#tab-table");
      assert.equal(await user.text("#grid th"), "target\\max");
      await page.locator("#picture [role=application]").tap({ position: { x: 200, y: 200 } });
      assert.match(await user.text("figcaption"), /^max = \d+, target = \d+: a \w+ Open$/);
      assert.ok(((await page.locator(".cursor").boundingBox())?.width ?? 0) >= 14);
      await user.click(page.locator("#grid td").last());
      assert.match(await user.text("#position"), /target 40.*1\.\.20/);
      const top = (await page.locator("#verdict").boundingBox())?.y ?? -1;
      assert.ok(top >= 0 && top < 600);
    },
    { viewport: { width: 375, height: 667 }, isMobile: true, hasTouch: true },
  ));
