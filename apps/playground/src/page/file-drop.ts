/** Takes a file that is dropped anywhere. The editor would paste its bytes, and the browser would leave the page. */
export function onFileDrop(take: (file: File) => void): void {
  const intercept = (type: 'dragover' | 'dragleave' | 'drop'): void => {
    const listener = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      event.stopPropagation();
      document.body.classList.toggle('dropping', type === 'dragover');
      const file = event.dataTransfer.files[0];
      if (type === 'drop' && file) take(file);
    };
    addEventListener(type, listener, { capture: true });
  };
  intercept('dragover');
  intercept('dragleave');
  intercept('drop');
}
