/** A failure becomes one line and an exit code. */
export async function runCommand(command: (args: string[]) => Promise<void>): Promise<void> {
  try {
    await command(process.argv.slice(2));
  } catch (error) {
    const message = error instanceof Error ? error.message : String(error);
    console.error(message.trim().replace(/\s*\n\s*/g, ' '));
    process.exitCode = 1;
  }
}
