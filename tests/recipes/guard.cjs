// Loaded before a recipe, so that it can connect only to 127.0.0.1.
const net = require("node:net");

const connect = net.Socket.prototype.connect;
net.Socket.prototype.connect = function (...given) {
  const [options] = given.flat();
  if (options.host !== "127.0.0.1") throw new Error(`A recipe may reach only 127.0.0.1, not ${options.host}.`);
  return connect.apply(this, given);
};
