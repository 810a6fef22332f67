// A click on the cross-table opens that pair's games. `board` is the notebook's, and `make` and
// `replay` come from the top of book.js. Names go in as text, never as HTML.

const $ = (selector) => document.querySelector(selector);
const dialog = $("dialog"), stage = $("#stage");
const PACE = 900; // milliseconds for a ply, when a game plays by itself
let leave = () => {}, wanted;

document.documentElement.classList.toggle("dark", matchMedia("(prefers-color-scheme: dark)").matches);

function unpacked(text) {
  const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

function clear() {
  leave();
  leave = () => {};
  stage.replaceChildren();
}

async function watch(button, reel, sides, verdict) {
  wanted = button;
  for (const other of $("#games").querySelectorAll("button")) other.ariaPressed = other === button;
  const film = reel && (await unpacked(reel));
  if (wanted !== button) return;
  clear();
  if (!film) return stage.append(make("p", { textContent: `${verdict} This game has no replay.` }));
  const frames = film.frames.map(({ scene, panel }, ply) => ({
    scene: { ...scene, shapes: scene.shapes.map((number) => film.shapes[number]) },
    panel: { ...panel, moves: film.moves.slice(0, ply) },
  }));
  const widget = board(), { scene, panel } = frames[0];
  let unrender, timer;
  replay({ ...widget, render: (parts) => (unrender = widget.render(parts)) }, frames, stage);
  stage.style.setProperty("--aspect", scene.width / scene.height);
  const who = sides.map((name, side) => `${panel.sides[side]}: ${name}`);
  stage.querySelector(".ym-panel").prepend(...who.map((textContent, side) => make("b", { textContent, className: `side ym-by${side}` })));

  const slider = stage.querySelector("[type=range]"), play = make("button", { id: "play", textContent: "Play" });
  const pause = () => (clearInterval(timer), (timer = null), (play.textContent = "Play"));
  const go = (ply) => ((slider.value = ply), slider.oninput(), slider.value === slider.max && pause());
  play.onclick = (event) => {
    event.stopPropagation();
    if (timer) return pause();
    timer = setInterval(() => go(Number(slider.value) + 1), PACE);
    play.textContent = "Pause";
    go(slider.value === slider.max ? 0 : Number(slider.value) + 1);
  };
  slider.before(play);
  play.focus({ preventScroll: true }); // so that the space bar plays
  slider.parentNode.onclick = pause;
  dialog.onkeydown = (event) => {
    const now = Number(slider.value), to = { ArrowLeft: now - 1, ArrowRight: now + 1, Home: 0, End: slider.max }[event.key];
    if (to === undefined || event.altKey) return;
    event.preventDefault();
    pause();
    go(to);
  };
  leave = () => (pause(), unrender(), (dialog.onkeydown = null));
}

function open({ names, pairs, reels }, row, column) {
  const turned = row > column; // a pair is kept once, as its better entry sees it
  const { interval, count, games } = pairs[turned ? `${column}-${row}` : `${row}-${column}`];
  const mine = (share) => (turned ? 1 - share : share);
  const [score, ...ends] = interval.map((share) => Math.round(100 * mine(share)));
  $("#pair").replaceChildren(make("bdi", { textContent: names[row] }), " against ", make("bdi", { textContent: names[column] }));
  $("#score").textContent = `${names[row]} scored ${score}% in ${count} game${count > 1 ? "s" : ""}; ` +
    `95% interval ${Math.min(...ends)} to ${Math.max(...ends)}%.` +
    (count > games.length ? ` Here are the first ${games.length}.` : "");
  const buttons = games.map(([side, points, plies, forfeit, verdict, reel], number) => {
    const began = mine(side) === 0, result = ["lost", "drew", "won"][2 * mine(points)];
    const sides = began ? [names[row], names[column]] : [names[column], names[row]];
    const button = make("button", { className: `${result}${reel === null ? "" : " filmed"}`, title: verdict });
    button.append(
      make("b", { textContent: `${number + 1}. ${result}${forfeit ? " by forfeit" : ""}` }),
      make("small", { textContent: `moving ${began ? "first" : "second"}, ${plies} ${plies === 1 ? "ply" : "plies"}` }),
    );
    button.onclick = () => watch(button, reels[reel], sides, verdict);
    return button;
  });
  $("#games").replaceChildren(...buttons.map((button) => make("li", {}).appendChild(button).parentNode));
  dialog.showModal();
  ($("#games .filmed") ?? buttons[0]).click();
}

const data = unpacked($("#data").textContent), table = $("#cross table");
table.onclick = async ({ target }) => {
  const pair = target.closest("[data-pair]")?.dataset.pair;
  if (pair) open(await data, ...pair.split("-").map(Number));
};
// In a large table the eye loses its row and column.
table.onpointerover = ({ target }) => {
  const cell = target.closest("td");
  for (const head of table.querySelectorAll(".lit")) head.classList.remove("lit");
  if (cell) for (const head of [cell.parentNode.cells[0], table.rows[0].cells[cell.cellIndex]]) head.classList.add("lit");
};
dialog.onclose = () => ((wanted = null), clear());
$('[href="#notes"]').onclick = () => ($("#notes").open = true);
