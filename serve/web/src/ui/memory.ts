// What the browser keeps between pages. Where storage is blocked or full, the client works and forgets.

function memory(storage: () => Storage) {
  return {
    get(key: string): string {
      try {
        return storage().getItem(`citygen.${key}`) ?? "";
      } catch {
        return "";
      }
    },
    set(key: string, value: string): void {
      try {
        storage().setItem(`citygen.${key}`, value);
      } catch {
        // Forgotten.
      }
    },
  };
}

/** For preferences and the cities on order. */
export const browserMemory = memory(() => localStorage);
/** For secrets, which end with the tab: seats and the operator's token. */
export const tabMemory = memory(() => sessionStorage);
