export default {
  server: { host: '127.0.0.1' },
  // The decoders find their own files beside themselves, so they must stay where they are.
  optimizeDeps: { exclude: ['three'] },
};
