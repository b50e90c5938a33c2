/** Starts the list of lessons, or one lesson. */
import { mountChallenge } from "./challenge.js";
import { isSolved } from "./progress.js";
import { mountQuestion } from "./question.js";
import { SceneFrame } from "./scene-frame.js";

for (const card of document.querySelectorAll(".shelf [data-lesson]")) {
  const solved = isSolved(card.getAttribute("data-lesson") ?? "");
  card.querySelector(".solved")?.toggleAttribute("hidden", !solved);
}

const lesson = document.querySelector("main")?.dataset.lesson ?? "";
for (const section of document.querySelectorAll("section")) {
  const figure = section.querySelector("figure");
  const scene = figure ? new SceneFrame(figure) : undefined;
  if (section.querySelector(".question")) mountQuestion(section, scene);
  else scene?.open();
  if (scene && section.querySelector(".challenge")) mountChallenge(lesson, section, scene);
}
