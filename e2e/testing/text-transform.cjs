/** Lets tests import a file as a string, as the build does. */
exports.process = (source) => ({ code: `module.exports = { __esModule: true, default: ${JSON.stringify(source)} };` });
