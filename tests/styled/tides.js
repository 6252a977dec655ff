const days = await (await fetch("tides.json")).json();
document.body.innerHTML = `<header><h1><span>0</span> tides a year</h1></header>
  <div id="holder"><nav><b>Tides</b><a href="flex.html">Home</a></nav></div>
  <section id="days"></section><footer>Heights in metres.</footer><div id="veil"></div>`;

for (const [name, height] of Object.entries(days)) {
  const card = document.querySelector("#days").appendChild(document.createElement("div"));
  card.className = "card";
  card.innerHTML = `<p>${name}: ${height} m</p><canvas width="400" height="140"></canvas>`;
  const pen = card.lastChild.getContext("2d");
  pen.fillStyle = "#2a7f9e";
  for (let x = 0; x < 400; x += 10)
    pen.fillRect(x, 140, 8, -70 - 12 * height * Math.sin(x / 30 + height));
}

const holder = document.querySelector("#holder");
addEventListener("scroll", () => holder.firstChild.classList.toggle("fixed", scrollY >= holder.offsetTop));

function countUp(began) {
  const part = Math.min(1, (performance.now() - began) / 200);
  document.querySelector("span").textContent = Math.round(705 * part);
  if (part < 1) requestAnimationFrame(() => countUp(began));
  else document.querySelector("#veil").remove();
}

setTimeout(() => countUp(performance.now()), 100);
