export type LogTopic = 'backend' | 'compile' | 'cache' | 'memory' | 'error';

export type Logger = (topic: LogTopic, message: string) => void;

const SILENT: Logger = () => {};

/** Prints to standard error the topics that `LANEWISE_LOG` lists, with commas between. `1` or `all` is all. */
export function environmentLogger(): Logger {
  const setting = typeof process === 'undefined' ? undefined : process.env['LANEWISE_LOG'];
  if (!setting || setting === '0') return SILENT;
  const topics = new Set(setting.split(',').map((topic) => topic.trim()));
  const all = topics.has('1') || topics.has('all');
  return (topic, message) => {
    if (all || topics.has(topic)) console.error(`lanewise ${topic}: ${message}`);
  };
}

/** Lines are logged in the middle of work, such as scheduling, which a broken logger must not stop. */
export function neverThrowing(log: Logger): Logger {
  return (topic, message) => {
    try {
      log(topic, message);
    } catch {
      // There is nowhere left to report it.
    }
  };
}
