"use strict";

function bytesOf(base64) {
  return Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
}

/** Every `stride`th of the whole numbers from `first` on, with 0 to `top` standing for `low` to `high`. */
function unpack(numbers, top, low, high, first = 0, stride = 1) {
  const values = new Float64Array(numbers.length / stride);
  for (let i = 0; i < values.length; ++i) values[i] = low + numbers[first + stride * i] * (high - low) / top;
  return values;
}

function particleTrace({box, fields}, frame, fieldIndex, size) {
  const position = new Uint16Array(bytesOf(frame.position).buffer);
  const [x, y, z] = [0, 1, 2].map((axis) => unpack(position, 65535, box[0][axis], box[1][axis], axis, 3));
  const {title, range: [cmin, cmax]} = fields[fieldIndex];
  const color = unpack(bytesOf(frame.colours[fieldIndex]), 255, cmin, cmax);
  const colorbar = {title: {text: title, side: "right"}, thickness: 14, len: 0.7, exponentformat: "e"};
  const marker = {size, color, cmin, cmax, colorbar, colorscale: "Viridis"};
  return {type: "scatter3d", mode: "markers", hoverinfo: "skip", x, y, z, marker};
}

function tankTrace(corners) {
  const path = [0, 1, 3, 2, 0, 4, 5, 1, 5, 7, 3, 7, 6, 2, 6, 4];  // a bit for each axis; covers all 12 edges
  const [x, y, z] = [0, 1, 2].map((axis) => path.map((corner) => corners[corner >> axis & 1][axis]));
  return {type: "scatter3d", mode: "lines", hoverinfo: "skip", x, y, z, line: {color: "#5b6877", width: 2}};
}

function viewLayout([low, high]) {
  const sides = high.map((end, axis) => end - low[axis]);
  const scale = Math.min(3.2 / Math.hypot(...sides), 1.3 / sides[2], 1.8 / sides[1]);
  const scene = {
    aspectmode: "manual",
    aspectratio: {},
    camera: {eye: {x: 0.7, y: -2.3, z: 0.8}, center: {x: 0, y: 0, z: -0.12}},
    dragmode: "turntable",
    hovermode: false,
  };
  [..."xyz"].forEach((name, axis) => {
    scene.aspectratio[name] = sides[axis] * scale;
    scene[`${name}axis`] = {
      title: {text: `${name} (m)`}, range: [low[axis], high[axis]], zeroline: false, nticks: 6,
      showticklabels: sides[axis] * scale > 0.25,
    };
  });
  return {scene, showlegend: false, margin: {l: 0, r: 0, t: 0, b: 0}};
}

/** Plotly sets the drag mode again with every frame, and its camera then ignores the mouse for half a second. */
function setDragModeOnlyWhenItChanges(scene) {
  const {updateFx} = scene;
  let {dragmode} = scene.fullSceneLayout;
  scene.updateFx = (wanted, ...more) => {
    if (wanted !== dragmode) updateFx.call(scene, wanted, ...more);
    dragmode = wanted;
  };
}

function startPlayer(playback) {
  const [view, play, time, clock, field, size, rate, screenshot, shown] =
      ["view", "play", "time", "clock", "field", "size", "rate", "screenshot", "shown"]
          .map((id) => document.getElementById(id));
  const layout = viewLayout(playback.box);
  const outline = playback.tank ? [tankTrace(playback.tank)] : [];
  let timer = null;
  let dragging = false;
  let settling = null;

  function draw() {
    const frame = playback.frames[time.value];
    const trace = particleTrace(playback, frame, field.selectedIndex, Number(size.value));
    clock.textContent = `t = ${Number(frame.time.toPrecision(4))} s`;
    shown.textContent = `${trace.x.length.toLocaleString("en")} of ${frame.particles.toLocaleString("en")} particles`;
    // Plotly stores the camera only when a drag ends, and its events lag, so a new frame would undo an orbit.
    if (dragging) return;
    layout.scene.camera = view._fullLayout?.scene._scene?.getCamera() ?? layout.scene.camera;
    Plotly.react(view, [trace, ...outline], layout, {...plotConfig, modeBarButtonsToRemove: ["toImage"]});
  }

  function advance() {
    const due = performance.now() + 1000 / Math.max(Number(rate.value), 1);
    time.value = (Number(time.value) + 1) % playback.frames.length;
    draw();
    timer = setTimeout(advance, due - performance.now());
  }

  function setPlaying(playing) {
    clearTimeout(timer);
    timer = null;
    play.textContent = playing ? "Pause" : "Play";
    if (playing) advance();
  }

  time.max = playback.frames.length - 1;
  for (const {label} of playback.fields) field.add(new Option(label));
  play.onclick = () => setPlaying(timer === null);
  time.oninput = () => {
    setPlaying(false);
    draw();
  };
  field.onchange = size.oninput = draw;
  view.addEventListener("pointerdown", () => {
    clearTimeout(settling);
    dragging = true;
  }, true);
  for (const end of ["pointerup", "pointercancel"]) {
    window.addEventListener(end, () => {
      if (dragging) settling = setTimeout(() => { dragging = false; draw(); }, 200);  // once the camera rests
    }, true);
  }
  screenshot.onclick = () => Plotly.downloadImage(view, {
    format: "png", filename: `slosh_${time.value}`, width: view.clientWidth, height: view.clientHeight, scale: 2,
  });
  draw();
  const scene = view._fullLayout.scene._scene;  // there is none without WebGL
  if (scene) setDragModeOnlyWhenItChanges(scene);
}

document.getElementById(report.playback ? "player" : "no-snapshots").hidden = false;
if (report.playback) startPlayer(report.playback);
