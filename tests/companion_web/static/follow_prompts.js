// Plays as someone who knows no rules: reads the prompt, and taps at random among what the page marks or offers.
async ({ seed, moves }) => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const words = (selector) => all(selector).map((element) => element.textContent).join(" ");
  const played = () => all("#moves li").at(-1)?.value ?? 0;
  const frame = () => new Promise(requestAnimationFrame);
  const random = (count) => (seed = (seed * 48271) % 2147483647) % count;
  const fail = (why) => {
    throw new Error(`After move ${played()}, ${why}. ${words("#verdict .words, #turn, #problem")}`);
  };
  const inSight = (element) => {
    const { left, top, width, height } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(left + width / 2, top + height / 2));
  };
  const nameOf = (element) => element.dataset.cell ?? element.getAttribute("aria-label") ?? element.textContent;
  const tapsSoFar = () => words(".breadcrumb .note") + ".".repeat(all(".tray [aria-label^='Take back']").length);

  let [taps, scrolls] = [0, 0];
  while (document.getElementById("play").dataset.stage !== "over" && played() < moves) {
    await frame();
    await frame();
    const prompts = all("#turn .prompt").filter((prompt) => prompt.textContent);
    if (!prompts.some(inSight)) fail("no prompt is in sight");
    if (!inSight(document.getElementById("verdict-title"))) fail("the verdict is out of sight");
    const buttons = all("#offers :is(.keys, .row) button, #roll .faces button");
    if (!buttons.every(inSight)) fail("a button is out of sight");
    // Bringing pieces on as often as moving them would never end some games.
    const kinds = all(".source").length && all(".target").length && random(20) ? ".source" : ".source, .target";
    const marks = words("#turn .prompt").includes("marked") ? all(kinds) : [];
    const choices = [...marks, ...buttons].sort((a, b) => (nameOf(a) < nameOf(b) ? -1 : 1));
    if (!choices.length) fail("nothing is marked or offered");

    const [choice, before, tapped] = [choices[random(choices.length)], played(), tapsSoFar()];
    scrolls += !inSight(choice);
    taps++;
    choice.dispatchEvent(new MouseEvent("click", { bubbles: true }));
    for (let waits = 0; played() === before && [tapped, ""].includes(tapsSoFar()); waits++) {
      const refused = words("#problem") || words("#verdict-title") === "Not legal" || waits > 2000;
      if (refused) fail(`nothing came of ${nameOf(choice)}`);
      await new Promise((resolve) => setTimeout(resolve, 30));
    }
  }
  return { moves: played(), taps, scrolls, title: words("#verdict-title") };
}
