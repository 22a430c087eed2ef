// Runs before the first paint, so a chosen theme never flashes. The theme toggle stores it.
document.documentElement.dataset.theme = localStorage.getItem('theme') ?? 'system';
